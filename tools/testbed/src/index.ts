export * from './cli';
export * from './cluster';
export * from './folders';
export * from './gitea';
export * from './programs';
export * from './servers';
export * from './test-forge';
