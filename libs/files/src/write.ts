import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

/** Writes a file whole or not at all, keeping the mode of the file that it replaces. */
export async function writeWhole(
  path: string,
  content: string | Buffer,
  mode?: number,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, content, { mode, fsync: false });
}
