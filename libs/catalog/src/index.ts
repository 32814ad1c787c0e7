export * from './catalog';
export { isOffline } from './offline';
export { bundledCatalog, loadCatalog } from './store';
