import { compareMinors, type Minor } from '@refit/model';
import * as z from 'zod';
import { minorSchema, type Cloud, type Offering } from './cloud';

const versions = z.array(minorSchema).default([]);

const serverConfig = z.object({
  validMasterVersions: versions,
  channels: z
    .array(z.object({ channel: z.string().optional(), validVersions: versions }))
    .default([]),
});

function offeringsOf({ validMasterVersions, channels }: z.infer<typeof serverConfig>): Offering[] {
  function inChannel(name: string): Minor[] {
    return channels.find(({ channel }) => channel?.toUpperCase() === name)?.validVersions ?? [];
  }
  const newestRegular = inChannel('REGULAR').toSorted(compareMinors).at(-1);
  function isAheadOfRegular(minor: Minor): boolean {
    return newestRegular !== undefined && compareMinors(minor, newestRegular) > 0;
  }

  return [
    ...inChannel('STABLE').map((minor): Offering => ({ minor, stage: 'ga', stableChannel: true })),
    ...inChannel('REGULAR').map((minor): Offering => ({ minor, stage: 'ga' })),
    ...inChannel('RAPID').map((minor): Offering => ({ minor, stage: 'preview' })),
    ...inChannel('EXTENDED').map((minor): Offering => ({ minor, stage: 'extended' })),
    // A cluster outside the channels can get a minor weeks before Regular does.
    ...validMasterVersions.map((minor): Offering => ({
      minor,
      stage: isAheadOfRegular(minor) ? 'preview' : 'ga',
    })),
  ];
}

export const gke: Cloud = {
  provider: 'gke',
  title: 'GKE',
  previewName: 'Rapid',
  endOfLifeProduct: 'google-kubernetes-engine',
  command: (region) => [
    'gcloud',
    'container',
    'get-server-config',
    `--location=${region}`,
    '--format=json',
  ],
  keys: ['channels', 'validMasterVersions'],
  output: serverConfig.transform(offeringsOf),
};
