import { existsSync, readFileSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { messageOf, RefitError } from '@refit/model';
import writeFileAtomic from 'write-file-atomic';

export interface NewContent {
  path: string;
  after: string | Buffer;
  mode?: number;
}

/** Writes a file whole or not at all, keeping the mode of the file that it replaces. */
export async function writeWhole(
  path: string,
  content: string | Buffer,
  mode?: number,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, content, { mode, fsync: false });
}

/** Writes all of `files` under `dir`, or puts back those that it had written. */
export async function writeAll(dir: string, files: NewContent[]): Promise<void> {
  const undoings: (() => Promise<void>)[] = [];
  for (const { path, after, mode } of files) {
    const file = resolve(dir, path);
    try {
      const before = existsSync(file) ? readFileSync(file) : undefined;
      await writeWhole(file, after, mode);
      undoings.push(() => (before ? writeWhole(file, before) : rm(file)));
    } catch (cause) {
      for (const undo of undoings) await undo();
      throw new RefitError(
        `Cannot write ${path}, so no file was changed: ${messageOf(cause)}`,
        'Make it and its folder writable, and try again.',
        { cause },
      );
    }
  }
}
