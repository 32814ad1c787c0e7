import { InputError } from '@refit/model';
import type { Entry, ServedList } from '@refit/worker';
import { readListFile, type ListLine } from './list-file';

export interface ListFlags {
  repo?: string[];
  repos?: string;
}

function numbered(source: string, patterns: string[] = []): Entry[] {
  return patterns.map((text, index) => ({ text, where: `${source}, pattern ${index + 1}` }));
}

function entryOn({ words: [text, ...more], where }: ListLine): Entry {
  if (more.length === 0) return { text, where };
  throw new InputError(
    `${where}: this line has more than one pattern.`,
    'Give each a line of its own. Quote a path that has spaces.',
  );
}

/** The repositories that a worker with these flags serves, in this environment. */
export async function servedList({ repo, repos }: ListFlags): Promise<ServedList> {
  const { ServedList } = await import('@refit/worker');
  const lines = repos === undefined ? [] : await readListFile(repos);
  return new ServedList([
    ...numbered('--repo', repo),
    ...numbered('REFIT_REPOS', process.env.REFIT_REPOS?.match(/[^\s,]+/g) ?? []),
    ...lines.map(entryOn),
  ]);
}
