import type { Minor, Provider } from '@refit/model';
import * as z from 'zod';

/** `extended` is paid support after the standard end. The rules do not count it as offered. */
export type Stage = 'preview' | 'ga' | 'extended';

/** One minor at one provider. */
export interface Offering {
  minor: Minor;
  stage: Stage;
  /** The stage rests on a month, a quarter or a prediction. */
  approximate?: boolean;
  /** In GKE's Stable channel, which only `gcloud` reports. */
  stableChannel?: boolean;
  end?: string;
  extendedEnd?: string;
}

/** All that Refit knows of one provider. */
export interface Cloud {
  provider: Provider;
  title: string;
  /** What the provider calls a preview. */
  previewName: string;
  endOfLifeProduct: string;
  /** The command line that prints what is offered in a region. */
  command(region: string): [string, ...string[]];
  /** Top-level keys by which its JSON or YAML output is known. */
  keys: string[];
  /** Reads that output. A minor may come several times, once for each patch. */
  output: z.ZodType<Offering[]>;
  /** Reads output that is a table. Undefined if the text is not this provider's table. */
  readTable?(text: string): Offering[] | undefined;
}

const VERSION = /^v?(1\.(?:0|[1-9]\d{0,2}))(?:[.-][\w.-]+)?$/i;

/** The minor of `1.29`, `v1.29.3` or `1.29.3-gke.100`. */
export const minorSchema = z
  .string('expected a Kubernetes version such as "1.31"')
  .trim()
  .regex(VERSION, 'expected a Kubernetes version such as "1.31"')
  .transform((version) => version.replace(VERSION, '$1'));
