import { releaseOf, type Catalog } from '@refit/catalog';
import { loadConfig } from '@refit/config';
import { listFiles } from '@refit/files';
import type { Minor, PinPlan, Plan, Provider } from '@refit/model';
import { planPins } from '@refit/pins';
import { assemblePlan } from './assemble';
import { readFacts } from './facts';

export interface Target {
  to: Minor;
  catalog: Catalog;
  /** The newest minor for each provider's pins, over the catalog's dates. */
  ceilings?: Partial<Record<Provider, Minor>>;
  /** Paths that hold no pins, beyond those in `refit.yaml`. */
  ignore?: string[];
}

interface UpgradeOptions extends Target {
  /** Replaces the scan. The same pins give the same step ids on a later base. */
  pins?: PinPlan;
  /** Takes live clusters one minor at a time, and adds test clusters before removing any. */
  staged?: boolean;
  /** The one step that the caller wants. Costly inspection for the others is left out. */
  only?: string;
}

/** Derives each pin's new value, under the settings in the repository's `refit.yaml`. */
export async function planPinsFor(dir: string, target: Target, files?: string[]): Promise<PinPlan> {
  const { to, catalog, ceilings, ignore = [] } = target;
  releaseOf(catalog, to);
  const { pins } = await loadConfig(dir);
  const settings = { ...pins, ignore: [...pins.ignore, ...ignore] };
  return planPins(dir, { to, catalog, ceilings, settings, files });
}

/** Reads a repository and plans its upgrade. Runs and changes nothing. */
export async function planUpgrade(dir: string, options: UpgradeOptions): Promise<Plan> {
  const { catalog, staged = false, only } = options;
  const [files, config] = await Promise.all([listFiles(dir), loadConfig(dir)]);
  const pins = options.pins ?? (await planPinsFor(dir, options, files));
  const facts = await readFacts(dir, { files, pins, config, only });
  return assemblePlan({ pins, facts, config, catalog, staged });
}
