export { createActivities } from './activities';
export { withBaseTree } from './site';
