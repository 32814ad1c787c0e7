import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { refitHome, whileLocked, writeWhole } from '@refit/files';
import { RefitError, type Repo } from '@refit/model';
import * as z from 'zod';

const VERSION = 1;

const comment = z.object({
  id: z.number(),
  author: z.string(),
  body: z.string(),
  edited: z.boolean(),
  at: z.string(),
});

const review = z.object({
  author: z.string(),
  verdict: z.enum(['approved', 'changes-requested', 'commented', 'dismissed']),
  commit: z.string().optional(),
  at: z.string(),
});

const issue = z.object({
  number: z.number(),
  title: z.string(),
  body: z.string(),
  state: z.enum(['open', 'closed']),
  comments: z.array(comment),
});

const pull = issue.extend({
  state: z.enum(['open', 'closed', 'merged']),
  draft: z.boolean(),
  branch: z.string(),
  base: z.string(),
  /** The tips of the branch and of its base when they were last seen. */
  head: z.string(),
  baseTip: z.string(),
  /** Written before the base moves, so that a merge cut short by a crash is recognized. */
  mergeCommit: z.string().optional(),
  reviews: z.array(review),
});

const ledger = z.object({
  version: z.literal(VERSION),
  repository: z.string(),
  pulls: z.array(pull),
  issues: z.array(issue),
});

export type Ledger = z.infer<typeof ledger>;
export type LocalPull = z.infer<typeof pull>;

export function ledgerPath(repo: Repo): string {
  const id = createHash('sha256').update(repo.name).digest('hex').slice(0, 16);
  return join(refitHome(), 'local-forge', `${id}.json`);
}

export async function readLedger(repo: Repo): Promise<Ledger> {
  const path = ledgerPath(repo);
  if (!existsSync(path)) return { version: VERSION, repository: repo.name, pulls: [], issues: [] };
  const text = await readFile(path, 'utf8');
  try {
    return ledger.parse(JSON.parse(text));
  } catch (cause) {
    throw new RefitError(
      `${path} is damaged, or another version of Refit wrote it.`,
      `Use that version, or move the file away to forget the pull requests of ${repo.name}.`,
      { cause },
    );
  }
}

/** Lets one process at a time change the ledger. It is saved at the end, and when `save` is called. */
export async function changeLedger<T>(
  repo: Repo,
  change: (ledger: Ledger, save: () => Promise<void>) => T | Promise<T>,
): Promise<T> {
  const path = ledgerPath(repo);
  await mkdir(dirname(path), { recursive: true });
  return whileLocked(path, async (lost) => {
    const current = await readLedger(repo);
    async function save(): Promise<void> {
      // A laptop that sleeps loses the lock, and another process may have written since.
      lost.throwIfAborted();
      await writeWhole(path, `${JSON.stringify(current, undefined, 2)}\n`);
    }
    const result = await change(current, save);
    await save();
    return result;
  });
}

export function nextNumber({ pulls, issues }: Ledger): number {
  return pulls.length + issues.length + 1;
}

export function numbered<T extends { number: number }>(items: T[], number: number): T {
  const item = items.find((each) => each.number === number);
  if (item) return item;
  throw new RefitError(
    `The local forge has no number ${number} in ${refitHome()}.`,
    'Set REFIT_HOME to the folder that the upgrade was started with.',
  );
}
