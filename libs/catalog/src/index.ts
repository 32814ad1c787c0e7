export * from './catalog';
export * from './store';
