export { step } from './step';
export { upgrade } from './upgrade';
export { watchPolicy } from './watch';
