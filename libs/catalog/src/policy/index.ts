// An entry of its own, so that a command which only reads the catalog loads no schema.
export { askSources, refreshCatalog, updateCatalog, type Update } from '../update';
export { chooseTarget } from './choose';
export { describeDropOff } from './drop-offs';
