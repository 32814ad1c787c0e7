import {
  CHANNELS,
  DEFAULT_POLICY,
  POLICY_RULES,
  PROVIDERS,
  type PolicySettings,
} from '@refit/model';
import * as z from 'zod';
import { listOf } from './list';

const provider = z.enum(PROVIDERS);

const follow = z
  .strictObject({ provider, channel: z.enum(CHANNELS).default('ga') })
  .refine(({ provider, channel }) => provider === 'gke' || ['preview', 'ga'].includes(channel), {
    path: ['channel'],
    error: 'only gke has this channel; use preview or ga',
  });

/** The `policy` key of `refit.yaml`. */
export const policySchema = z
  .strictObject({
    rule: z.enum(POLICY_RULES).default(DEFAULT_POLICY.rule),
    providers: listOf(provider)
      .refine((list) => list.length > 0, 'must name a provider')
      .default(DEFAULT_POLICY.providers)
      .describe('The providers that the project runs on.'),
    offset: z
      .int()
      .min(0)
      .max(10)
      .optional()
      .describe('Minors to stay behind: 1 under majority and all, else 0.'),
    follow: follow
      .default(DEFAULT_POLICY.follow)
      .describe('Under the rule window, the channel that the newest minor follows.'),
    size: z
      .int()
      .min(1)
      .max(10)
      .default(DEFAULT_POLICY.size)
      .describe('Under the rule window, how many minors are supported.'),
    files: listOf(z.string().min(1))
      .default([])
      .describe('Providers files, or saved output of gcloud, aws or az, in this repository.'),
    regions: z
      .partialRecord(provider, z.string().min(1))
      .default({})
      .describe('Regions for which to run gcloud, aws or az.'),
    warnDays: z
      .int()
      .min(0)
      .default(DEFAULT_POLICY.warnDays)
      .describe('How many days ahead to warn that a provider drops the present version.'),
  })
  .describe('How --to auto and refit watch choose the version.')
  .prefault({}) satisfies z.ZodType<PolicySettings>;
