export { applyMoves } from './apply';
export type { Drift } from './drift';
export { hopsOf } from './hops';
export { planPins } from './plan';
export { scanRepository, type FoundPin, type Scan } from './scan';
