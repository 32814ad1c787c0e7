export * from './temporal';
export * from './ids';
export * from './upgrades';
export * from './schedule';
export * from './serve';
