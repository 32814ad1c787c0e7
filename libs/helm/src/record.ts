import { gunzipSync, gzipSync } from 'node:zlib';
import { InputError, RefitError } from '@refit/model';
import * as z from 'zod';
import { titleOf, type Revision } from './storage';

const MAX_MIB = 32;
const MAX_DEPTH = 200;
const MAX_VALUES = 1_000_000;
/** What the API server accepts in a Secret or a ConfigMap. */
const MAX_STORED_BYTES = 2 ** 20;

const recordSchema = z.object({
  /** Helm 4 only: `ssa` where it applies on the server. */
  apply_method: z.string().optional(),
  manifest: z.string().optional(),
  hooks: z
    .array(z.object({ manifest: z.string().optional(), path: z.string().optional() }))
    .nullish(),
});

/** The part of Helm's release record that Refit reads. The other keys are there, and are kept. */
export type ReleaseRecord = z.infer<typeof recordSchema>;

function unreadable(revision: Revision, fault: string): InputError {
  return new InputError(
    `${titleOf(revision)} ${fault}.`,
    'Look at it with `helm history`. If that revision is not needed, delete the object.',
  );
}

/** Looked at before parsing, since a few megabytes of brackets parse into gigabytes. */
function isWithinLimits(json: string): boolean {
  let depth = 0;
  let values = 0;
  let inString = false;
  for (let at = 0; at < json.length && depth <= MAX_DEPTH && values <= MAX_VALUES; at++) {
    const character = json[at];
    if (character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === '[' || character === '{') depth++;
    else if (character === ']' || character === '}') depth--;
    else if (character === ',') values++;
  }
  return depth <= MAX_DEPTH && values <= MAX_VALUES;
}

function unpack(revision: Revision): string {
  const { resource, data } = revision;
  // The API adds a layer of base64 to a Secret, on top of Helm's own.
  const packed = resource === 'secrets' ? Buffer.from(data, 'base64').toString() : data;
  const bytes = Buffer.from(packed, 'base64');
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  try {
    return (isGzip ? gunzipSync(bytes, { maxOutputLength: MAX_MIB * 2 ** 20 }) : bytes).toString();
  } catch (error) {
    const isHuge = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
    throw unreadable(revision, isHuge ? `unpacks to more than ${MAX_MIB} MiB` : 'has damaged gzip');
  }
}

export function decodeRecord(revision: Revision): ReleaseRecord {
  const json = unpack(revision);
  if (!isWithinLimits(json)) {
    throw unreadable(revision, `has more than ${MAX_DEPTH} levels or ${MAX_VALUES} values`);
  }
  try {
    const record: unknown = JSON.parse(json);
    recordSchema.parse(record);
    return record as ReleaseRecord;
  } catch {
    // The parser's message would quote the record, which holds the release's secrets.
    throw unreadable(revision, 'does not hold a Helm release');
  }
}

/** Gives the revision's new `data`. */
export function encodeRecord(revision: Revision, record: ReleaseRecord): string {
  const packed = gzipSync(JSON.stringify(record), { level: 9 }).toString('base64');
  if (packed.length > MAX_STORED_BYTES) {
    throw new RefitError(
      `${titleOf(revision)} would outgrow the cluster's limit of 1 MiB once converted.`,
      'If that revision is not needed, delete the object.',
    );
  }
  return revision.resource === 'secrets' ? Buffer.from(packed).toString('base64') : packed;
}
