import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';

const DAY_MS = 86_400_000;

/** Removes the entries of `dir` that have not changed for `days`, as far as it can. */
export async function removeOlderThan(dir: string, days: number): Promise<void> {
  const entries = (await readdir(dir)).map((name) => join(dir, name));
  await Promise.allSettled(
    entries.map(async (entry) => {
      const { mtimeMs } = await stat(entry);
      if (Date.now() - mtimeMs > days * DAY_MS) await rm(entry, { recursive: true });
    }),
  );
}
