import type { Minor } from '@refit/model';
import * as z from 'zod';
import { minorSchema, type Cloud, type Offering } from './cloud';

const TABLE_HEADER = /^[ \t]*KubernetesVersion\b/im;
/** Newer tables have an IsPreview column; older ones mark the version itself. */
const TABLE_ROW = /^[ \t]*(1\.\d+)\.\d+[ \t]*(\(preview\)|true\b)?(.*)/gim;

const isPreview = z.boolean().nullish();

const minorEntry = z.object({
  version: minorSchema,
  isPreview,
  capabilities: z.object({ supportPlan: z.array(z.string()).nullish() }).nullish(),
});

/** What `az` printed before 2.50: an entry for each patch. */
const patchEntry = z.object({ orchestratorVersion: minorSchema, isPreview });

function offering(minor: Minor, preview: boolean, supportPlans = ''): Offering {
  if (preview) return { minor, stage: 'preview' };
  const longTermOnly =
    /AKSLongTermSupport/i.test(supportPlans) && !/KubernetesOfficial/i.test(supportPlans);
  return { minor, stage: longTermOnly ? 'extended' : 'ga' };
}

function readTable(text: string): Offering[] | undefined {
  if (!TABLE_HEADER.test(text)) return undefined;
  return [...text.matchAll(TABLE_ROW)].map(([, minor = '', preview, rest]) =>
    offering(minor, Boolean(preview), rest),
  );
}

export const aks: Cloud = {
  provider: 'aks',
  title: 'AKS',
  previewName: 'preview',
  endOfLifeProduct: 'azure-kubernetes-service',
  command: (region) => ['az', 'aks', 'get-versions', `--location=${region}`, '--output=json'],
  keys: ['values', 'orchestrators'],
  output: z
    .object({
      values: z.array(minorEntry).default([]),
      orchestrators: z.array(patchEntry).default([]),
    })
    .transform(({ values, orchestrators }) => [
      ...values.map((it) =>
        offering(it.version, Boolean(it.isPreview), it.capabilities?.supportPlan?.join()),
      ),
      ...orchestrators.map((it) => offering(it.orchestratorVersion, Boolean(it.isPreview))),
    ]),
  readTable,
};
