export * from './catalog';
export { isOffline } from './offline';
export { chooseTarget } from './policy/choose';
export { describeDropOff } from './policy/drop-offs';
export { bundledCatalog, loadCatalog } from './store';
export { askSources, refreshCatalog, updateCatalog, type Update } from './update';
