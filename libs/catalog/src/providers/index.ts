import type { Provider } from '@refit/model';
import { aks } from './aks';
import type { Cloud } from './cloud';
import { eks } from './eks';
import { gke } from './gke';

export * from './cloud';

export const CLOUDS: Record<Provider, Cloud> = { gke, eks, aks };
