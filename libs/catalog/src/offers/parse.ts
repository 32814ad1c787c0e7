import { InputError, PROVIDERS, type Provider } from '@refit/model';
import { isScalar, LineCounter, parseDocument, visit, type Document, type Node } from 'yaml';
import * as z from 'zod';
import { CLOUDS, minorSchema, type Offering } from '../providers';
import type { Offer } from './offer';

const MAX_DEPTH = 32;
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
    ends: z.record(z.string().regex(/^1\.\d+$/), z.iso.date()).optional(),
  }),
).transform(({ stable, preview, ends }): Offering[] => [
  ...(stable ?? []).map((minor): Offering => ({ minor, stage: 'ga', end: ends?.[minor] })),
  ...(preview ?? []).map((minor): Offering => ({ minor, stage: 'preview' })),
]);

const providersFile = caseless(z.partialRecord(z.enum(PROVIDERS), listing));

/** The deepest node along `path`, whatever the letter case of its keys. */
function nodeAt(document: Document, path: PropertyKey[]): Node | null {
  let node = document.contents;
  for (const step of path) {
    const items = node && 'items' in node ? (node.items as { key?: Node; value?: Node }[]) : [];
    const pair = items.find(
      (item) =>
        isScalar(item.key) && String(item.key.value).toLowerCase() === String(step).toLowerCase(),
    );
    const next = typeof step === 'number' ? (items[step] as Node | undefined) : pair?.value;
    if (!next) break;
    node = next;
  }
  return node;
}

/** JSON or YAML, and a function that checks it against a schema and fails with the line. */
function openData(text: string, source: string): [object, <T>(schema: z.ZodType<T>) => T] {
  const lineCounter = new LineCounter();
  function fail(offset: number | undefined, problem: string): never {
    throw new InputError(`${source}:${lineCounter.linePos(offset ?? 0).line}: ${problem}.`, REMEDY);
  }

  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: 'error' });
  const [error] = document.errors;
  const tooDeep = `it is nested more than ${MAX_DEPTH} levels deep`;
  if (error?.code === 'RESOURCE_EXHAUSTION') fail(error.pos[0], tooDeep);
  if (error) fail(error.pos[0], `it is not valid JSON or YAML (${error.message})`);
  visit(document, {
    Alias: (_, alias) => fail(alias.range?.[0], 'YAML aliases are not read here'),
    Collection(_, node, path) {
      if (path.length > 2 * MAX_DEPTH) fail(node.range?.[0], tooDeep);
    },
    // An unquoted 1.30 is a version, not the number 1.3.
    Scalar(_, scalar) {
      if (/^1\.\d+$/.test(scalar.source ?? '')) scalar.value = scalar.source;
    },
  });

  const data = Object(document.toJS()) as object;
  function check<T>(schema: z.ZodType<T>): T {
    const result = schema.safeParse(data);
    if (result.success) return result.data;
    const issue = result.error.issues[0] as z.core.$ZodIssue;
    const path = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys] : issue.path;
    const problem = [issue.path.join('.'), issue.message].filter(Boolean).join(': ');
    return fail(nodeAt(document, path)?.range?.[0], problem);
  }
  return [data, check];
}

function fromCommand(provider: Provider, offerings: Offering[], source: string): Statement {
  if (offerings.length === 0) {
    throw new InputError(`${source} lists no version of ${CLOUDS[provider].title}.`, REMEDY);
  }
  return { offers: [{ provider, source, offerings, gaps: [] }], namesProviders: false };
}

/** Reads a providers file or a command's output, telling which it is by its content. */
export function parseStatement(text: string, source: string): Statement {
  if (text.includes('\0'))
    throw new InputError(`${source}:1: it is not UTF-8 text.`, 'Save it as UTF-8.');
  const clouds = Object.values(CLOUDS);
  for (const cloud of clouds) {
    const offerings = cloud.readTable?.(text);
    if (offerings) return fromCommand(cloud.provider, offerings, source);
  }

  const [data, check] = openData(text.replace(/\r\n?/g, '\n'), source);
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
