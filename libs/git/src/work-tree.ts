import { copyFile, mkdir, mkdtemp, realpath, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { refitHome, removeOlderThan } from '@refit/files';
import type { Mirror } from './mirror';
import { git } from './run';

/** A killed worker leaves its work trees behind, perhaps with a command still running in one. */
const ABANDONED_AFTER_DAYS = 7;

export interface WorkTree {
  dir: string;
  /** Stores the files as they are now in the mirror, and returns their tree. */
  snapshot(): Promise<string>;
}

/**
 * Lends a throwaway checkout of `commit`. It has a `.git` of its own for a step's commands; once
 * they have run, Refit reads only the files, and never that `.git`.
 */
export async function withWorkTree<T>(
  mirror: Mirror,
  commit: string,
  use: (tree: WorkTree) => Promise<T>,
): Promise<T> {
  const root = join(refitHome(), 'cache', 'work');
  await mkdir(root, { recursive: true, mode: 0o700 });
  await removeOlderThan(root, ABANDONED_AFTER_DAYS);
  const scratch = await realpath(await mkdtemp(join(root, 'step-')));
  const dir = join(scratch, 'repo');
  const index = join(scratch, 'index');

  async function snapshot(): Promise<string> {
    const env = { GIT_DIR: mirror.dir, GIT_WORK_TREE: dir, GIT_INDEX_FILE: index };
    await git(dir, ['add', '--all', '--verbose'], { env });
    return git(dir, ['write-tree'], { env });
  }

  try {
    await git(scratch, ['clone', '--shared', '--no-checkout', mirror.dir, dir]);
    await git(dir, ['checkout', '--detach', commit]);
    // git trusts a file's size and time only if the index is newer, so the copy keeps its time.
    const original = join(dir, '.git', 'index');
    const { atime, mtime } = await stat(original);
    await copyFile(original, index);
    await utimes(index, atime, mtime);
    return await use({ dir, snapshot });
  } finally {
    // A command can leave files that cannot be removed, such as a container's.
    await rm(scratch, { recursive: true, force: true }).catch(() => undefined);
  }
}
