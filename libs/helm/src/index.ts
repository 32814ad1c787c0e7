export { repairReleases, type Repair } from './repair';
export { restoreReleases, type Restoration } from './restore';
