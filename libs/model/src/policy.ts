import { PROVIDERS, type Minor, type Provider } from './version';

export const POLICY_RULES = ['majority', 'all', 'window', 'per-provider'] as const;
export type PolicyRule = (typeof POLICY_RULES)[number];

/** Every provider has `preview` and `ga`. The others are GKE's release channels. */
export const CHANNELS = ['preview', 'ga', 'rapid', 'regular', 'stable'] as const;
type Channel = (typeof CHANNELS)[number];

/** How the version to be on is chosen, from `refit.yaml`. */
export interface PolicySettings {
  rule: PolicyRule;
  providers: Provider[];
  /** Minors to stay behind. Unless given, 1 under `majority` and `all`, else 0. */
  offset?: number;
  /** Under `window`: the channel that the newest minor follows, and how many minors there are. */
  follow: { provider: Provider; channel: Channel };
  size: number;
  /** Files in the repository that say what providers offer. They outrank the catalog. */
  files: string[];
  /** Where to ask a provider's own command line. Its answer outranks the catalog. */
  regions: Partial<Record<Provider, string>>;
  /** How many days ahead of a drop-off to warn. */
  warnDays: number;
}

export const DEFAULT_POLICY: PolicySettings = {
  rule: 'majority',
  providers: [...PROVIDERS],
  follow: { provider: 'gke', channel: 'regular' },
  size: 3,
  files: [],
  regions: {},
  warnDays: 60,
};

/** The end of a provider's standard support for a minor. */
export interface DropOff {
  provider: Provider;
  minor: Minor;
  date: string;
  /** Negative once the date has passed. */
  days: number;
  /** Set where the provider has named only a month or a quarter. */
  approximate?: boolean;
  /** The end of paid, extended support. */
  extendedUntil?: string;
}

/** The policy's answer on one day. */
export interface Verdict {
  rule: PolicyRule;
  date: string;
  /** Absent when no minor suits every provider. */
  target?: Minor;
  /** Under `window`: the minors to support, oldest first. */
  window?: Minor[];
  /** The newest minor that each provider's pins may move to. */
  ceilings: Partial<Record<Provider, Minor>>;
  /** The providers that keep the target from being one minor newer. */
  heldBackBy: Provider[];
  sentence: string;
  /** Providers against minors. The first row is the header. */
  table: string[][];
  /** When each provider drops the repository's present minor, soonest first. */
  dropOffs: DropOff[];
  /** Where the answer rests on old, approximate or missing data. */
  notes: string[];
}
