import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { refitHome } from '@refit/files';
import { Mirror } from './mirror';
import type { Remote } from './remote';
import { git } from './run';

const DEFAULT_MIRRORS = 256;
const MIRROR_NAME = /^[0-9a-f]{16}$/;

const inUse: string[] = [];

/** Removes the least recently used mirrors beyond `REFIT_MAX_MIRRORS`. */
async function trim(root: string): Promise<void> {
  const keep = Number(process.env.REFIT_MAX_MIRRORS) || DEFAULT_MIRRORS;
  const dirs = (await readdir(root))
    .filter((name) => MIRROR_NAME.test(name))
    .map((name) => join(root, name));
  if (dirs.length <= keep) return;
  const dated = await Promise.all(
    dirs.map(async (dir) => ({ dir, used: (await stat(dir)).mtimeMs })),
  );
  for (const { dir } of dated.sort((a, b) => b.used - a.used).slice(keep)) {
    if (!inUse.includes(dir)) await rm(dir, { recursive: true, force: true });
  }
}

/** The folder appears whole or not at all, even with several makers at once. */
async function create(root: string, dir: string): Promise<void> {
  await mkdir(root, { recursive: true, mode: 0o700 });
  const fresh = await mkdtemp(join(root, 'new-'));
  await git(fresh, ['init', '--bare', '--initial-branch=refit-unborn']);
  await rename(fresh, dir).catch(() => rm(fresh, { recursive: true }));
  await trim(root);
}

/** Lends this machine's mirror of a remote. It is a cache: nothing is lost when it is removed. */
export async function withMirror<T>(
  remote: Remote,
  use: (mirror: Mirror) => Promise<T>,
): Promise<T> {
  const root = join(refitHome(), 'cache', 'mirrors');
  const dir = join(root, createHash('sha256').update(remote.url).digest('hex').slice(0, 16));
  inUse.push(dir);
  try {
    if (existsSync(dir)) await utimes(dir, new Date(), new Date());
    else await create(root, dir);
    return await use(new Mirror(dir, remote));
  } finally {
    inUse.splice(inUse.indexOf(dir), 1);
  }
}
