export { createActivities } from './activities';
export { withBaseTree } from './site';
export { preflight, requirePush } from './preflight';
