export { parseListen } from './listen';
export { ServedList, type Entry } from './served';
export { runWorker } from './worker';
