export { proposeConfig, writeConfig, type Proposal } from './init';
