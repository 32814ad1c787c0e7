import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const MAX_BYTES = 2 * 1024 * 1024;

/** A file's text. A link, a missing file and a huge one are empty. */
export function readSmallFile(dir: string, path: string): string {
  const stats = lstatSync(join(dir, path), { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > MAX_BYTES) return '';
  return new TextDecoder().decode(readFileSync(join(dir, path)));
}
