export { repairReleases, type Repair, type RepairOptions } from './repair';
export { restoreReleases, type Restoration } from './restore';
