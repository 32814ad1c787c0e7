export * from './alive';
export { idPrefix, upgradeId } from './ids';
export * from './queues';
export * from './schedule';
export * from './search-attributes';
export * from './serve';
export * from './temporal';
export * from './upgrades';
