import { hash } from 'node:crypto';
import { cpSync, lstatSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { listFiles } from '@refit/files';

/** The digest of each file that git would commit, by path. */
type Checkpoint = Map<string, string>;

function digestOf(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return `link ${readlinkSync(path)}`;
  if (!stats?.isFile()) return undefined;
  return `${stats.mode} ${hash('sha1', readFileSync(path))}`;
}

/** Records the state of a tree. With `copyTo`, also copies its files there for `restoreFiles`. */
export async function checkpoint(dir: string, copyTo?: string): Promise<Checkpoint> {
  const digests: Checkpoint = new Map();
  for (const path of await listFiles(dir)) {
    // A large tree takes seconds, during which a worker must go on sending heartbeats.
    await breathe();
    const digest = digestOf(join(dir, path));
    if (!digest) continue;
    digests.set(path, digest);
    if (copyTo) cpSync(join(dir, path), join(copyTo, path), { verbatimSymlinks: true });
  }
  return digests;
}

/** The files that were added, changed or deleted, sorted. */
export function changedBetween(before: Checkpoint, after: Checkpoint): string[] {
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].filter((path) => before.get(path) !== after.get(path)).sort();
}

/** Puts `paths` back as they are in `copy`, and deletes those that it lacks. */
export function restoreFiles(dir: string, copy: string, paths: string[]): void {
  for (const path of paths) {
    rmSync(join(dir, path), { force: true, recursive: true });
    if (lstatSync(join(copy, path), { throwIfNoEntry: false })) {
      cpSync(join(copy, path), join(dir, path), { verbatimSymlinks: true });
    }
  }
}
