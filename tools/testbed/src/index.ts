export * from './cli';
export * from './cluster';
export * from './folders';
export * from './programs';
export * from './servers';
