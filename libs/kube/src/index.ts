export * from './cluster';
export * from './errors';
