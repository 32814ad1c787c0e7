export { migrateStorage, type StorageMigration } from './live/migrate';
export { promote, type PromotionResult } from './promote';
