export { migrateStorage, type StorageMigration } from './live/migrate';
export { promote, type PromoteOptions, type PromotionResult } from './promote';
