export { createActivities } from './activities';
export { withBaseTree } from './site';
export { preflight } from './preflight';
