import { readDocument } from '@refit/config';
import { InputError, PROVIDERS, type Provider } from '@refit/model';
import * as z from 'zod';
import { CLOUDS, minorSchema, type Offering } from '../providers';
import type { Offer } from './offer';

const REMEDY =
  'Give the saved output of gcloud, aws or az, or a providers file such as ' +
  '{"gke": {"stable": ["1.30"], "preview": ["1.31"]}}.';

/** What one file or command says. */
export interface Statement {
  offers: Offer[];
  /** A providers file lists the providers in play; a command's output speaks for one alone. */
  namesProviders: boolean;
}

function caseless<T extends z.ZodType>(schema: T): z.ZodType<z.output<T>> {
  return z.preprocess((value) => {
    if (typeof value !== 'object' || !value || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, it]) => [key.toLowerCase(), it]));
  }, schema);
}

const minors = z.array(minorSchema).nullish();

const listing = caseless(
  z.strictObject({
    stable: minors,
    preview: minors,
    ends: z
      .record(z.string().regex(/^1\.\d+$/), z.iso.date('expected a day such as 2025-06-30'))
      .optional(),
  }),
).transform(({ stable, preview, ends }): Offering[] => [
  ...(stable ?? []).map((minor): Offering => ({ minor, stage: 'ga', end: ends?.[minor] })),
  ...(preview ?? []).map((minor): Offering => ({ minor, stage: 'preview' })),
]);

const providersFile = caseless(z.partialRecord(z.enum(PROVIDERS), listing));

function fromCommand(provider: Provider, offerings: Offering[], source: string): Statement {
  if (offerings.length === 0) {
    throw new InputError(`${source} lists no version of ${CLOUDS[provider].title}.`, REMEDY);
  }
  return { offers: [{ provider, source, offerings, gaps: [] }], namesProviders: false };
}

/** Reads a providers file or a command's output, telling which it is by its content. */
export function parseStatement(text: string, source: string): Statement {
  const clouds = Object.values(CLOUDS);
  for (const cloud of clouds) {
    const offerings = cloud.readTable?.(text);
    if (offerings) return fromCommand(cloud.provider, offerings, source);
  }

  const document = readDocument(text, source, ['null', 'bool']);
  const data = Object(document.value) as object;
  function check<T>(schema: z.ZodType<T>): T {
    const result = schema.safeParse(data);
    if (result.success) return result.data;
    const issue = result.error.issues[0] as z.core.$ZodIssue;
    const at = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys] : issue.path;
    const problem = [issue.path.join('.'), issue.message].filter(Boolean).join(': ');
    throw new InputError(`${source}:${document.lineOf(at.map(String))}: ${problem}.`, REMEDY);
  }

  const cloud = clouds.find(({ keys }) => keys.some((key) => Object.hasOwn(data, key)));
  if (cloud) return fromCommand(cloud.provider, check(cloud.output), source);

  if (!Object.keys(data).some((key) => Object.hasOwn(CLOUDS, key.toLowerCase()))) {
    throw new InputError(`${source}:1: it names none of ${PROVIDERS.join(', ')}.`, REMEDY);
  }
  const listings = check(providersFile);
  const offers = PROVIDERS.flatMap((provider) => {
    const offerings = listings[provider];
    return offerings ? [{ provider, source, offerings, gaps: [] }] : [];
  });
  return { offers, namesProviders: true };
}
