export { connectForge } from './connect';
export type * from './forge';
export { reviewLocally } from './local/forge';
export { locateRepo } from './locate';
export { readWebhook } from './webhook';
