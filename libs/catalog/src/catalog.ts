import type { Minor, Provider } from '@refit/model';

/** Dates are `YYYY-MM-DD`, or null where no source gave one. */
export interface ProviderDates {
  preview: string | null;
  ga: string | null;
  end: string | null;
  extendedEnd: string | null;
}

/** One node image. The same version has another digest under each kind release. */
export interface KindImage {
  kind: string;
  version: string;
  digest: string | null;
}

export interface Release {
  released: string | null;
  endOfLife: string | null;
  /** The newest patch, such as `1.20.15`. */
  patch: string;
  /** The oldest Go that builds its client-go. */
  go: string | null;
  /** The newest tags that go with this minor. */
  clientGo: string | null;
  clientGoLegacyTag: string | null;
  controllerRuntime: string | null;
  controllerTools: string | null;
  /** Newest kind release first. */
  kind: KindImage[];
  providers: Record<Provider, ProviderDates>;
}

export interface Catalog {
  format: 1;
  asOf: string;
  releases: Record<Minor, Release>;
  /** The Go modules that are tagged `v0.N.P` with each Kubernetes `1.N.P`. */
  lockstep: { module: string; first: Minor | null; last: Minor | null }[];
}
