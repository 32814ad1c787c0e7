import * as z from 'zod';
import { dayOf } from '../days';
import { minorSchema, type Cloud, type Offering, type Stage } from './cloud';

const STAGES: Record<string, Stage> = { STANDARD_SUPPORT: 'ga', EXTENDED_SUPPORT: 'extended' };

/** Seconds since 1970 from the API and version 1 of the command line, else a time with an offset. */
const day = z
  .string()
  .transform((time) => Number(time) * 1000 || time)
  .pipe(z.coerce.date<number | string>())
  .transform(dayOf)
  .optional();

const clusterVersion = z.object({
  clusterVersion: minorSchema.optional(),
  versionStatus: z.string().optional(),
  status: z.string().optional(),
  endOfStandardSupportDate: day,
  endOfExtendedSupportDate: day,
});

function offeringsOf(entry: z.infer<typeof clusterVersion>): Offering[] {
  const status = entry.versionStatus ?? entry.status ?? 'STANDARD_SUPPORT';
  const stage = STAGES[status.toUpperCase().replaceAll('-', '_')];
  if (!entry.clusterVersion || !stage) return [];
  return [
    {
      minor: entry.clusterVersion,
      stage,
      end: entry.endOfStandardSupportDate,
      extendedEnd: entry.endOfExtendedSupportDate,
    },
  ];
}

export const eks: Cloud = {
  provider: 'eks',
  title: 'EKS',
  previewName: 'preview',
  endOfLifeProduct: 'amazon-eks',
  command: (region) => [
    'aws',
    'eks',
    'describe-cluster-versions',
    `--region=${region}`,
    '--output=json',
  ],
  keys: ['clusterVersions'],
  output: z
    .object({ clusterVersions: z.array(clusterVersion) })
    .transform(({ clusterVersions }) => clusterVersions.flatMap(offeringsOf)),
};
