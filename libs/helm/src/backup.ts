import { hash, randomUUID } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { refitHome } from '@refit/files';
import { InputError, messageOf, RefitError } from '@refit/model';
import * as z from 'zod';
import type { ReleasePlan } from './plan';
import { RESOURCES } from './storage';

const FORMAT = 'refit-helm-backup';
const VERSION = 1;

const releaseSchema = z.object({
  name: z.string(),
  namespace: z.string(),
  records: z.array(
    z.object({
      resource: z.enum(RESOURCES),
      name: z.string(),
      uid: z.string(),
      /** `data.release` as it was. */
      data: z.string(),
      /** The SHA-256 of what replaced it. */
      repaired: z.string(),
    }),
  ),
});

const backupSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  createdAt: z.string(),
  server: z.string(),
  releases: z.array(releaseSchema),
});

export type Backup = z.infer<typeof backupSchema>;

function savedRelease({ name, namespace, records }: ReleasePlan): Backup['releases'][0] {
  return {
    name,
    namespace,
    records: records.map(({ revision, data }) => ({
      resource: revision.resource,
      name: revision.name,
      uid: revision.uid,
      data: revision.data,
      repaired: hash('sha256', data),
    })),
  };
}

/** Saves what `plans` will replace, where only its owner can read it, and gives the file's path. */
export async function saveBackup(
  server: string,
  plans: ReleasePlan[],
  file?: string,
): Promise<string> {
  const createdAt = new Date().toISOString();
  const name = `${createdAt.replace(/[-:]|\.\d+/g, '')}-${randomUUID().slice(0, 8)}.json`;
  const path = resolve(file ?? join(refitHome(), 'helm-backups', name));
  const releases = plans.map(savedRelease);
  const backup: Backup = { format: FORMAT, version: VERSION, createdAt, server, releases };
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(path, JSON.stringify(backup), { mode: 0o600, flag: 'wx', flush: true });
  } catch (cause) {
    throw new RefitError(
      `Cannot save the backup: ${messageOf(cause)}`,
      'Name a new file with --backup. Nothing in the cluster was changed.',
      { cause },
    );
  }
  return path;
}

function parsedOrEmpty(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text)) as Record<string, unknown>;
  } catch {
    return {};
  }
}

export async function loadBackup(path: string): Promise<Backup> {
  const remedy = 'Give the file that `refit helm --write` named.';
  const bytes = await readFile(path).catch((cause: unknown) => {
    throw new InputError(`Cannot read the backup: ${messageOf(cause)}`, remedy, { cause });
  });
  const content = parsedOrEmpty(new TextDecoder().decode(bytes));
  if (content.format === FORMAT && Number(content.version) > VERSION) {
    throw new InputError(
      `${path} is a backup of version ${Number(content.version)}, and this Refit reads version ${VERSION}.`,
      'Restore it with the Refit that wrote it, or a newer one.',
    );
  }
  const { data } = backupSchema.safeParse(content);
  if (!data) throw new InputError(`${path} is not a whole backup of Helm releases.`, remedy);
  return data;
}
