import { createHash } from 'node:crypto';
import type { Repo, Target } from '@refit/model';

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}

/** How the ids of a repository's workflows begin. It is safe inside a Temporal query. */
export function idPrefix({ server, name }: Pick<Repo, 'server' | 'name'>): string {
  // Forges ignore letter case; a local path does not.
  const address = server === '' ? name : `${server}/${name}`.toLowerCase();
  const label = address
    .split('/')
    .slice(server === '' ? -1 : -2)
    .join('-')
    .replace(/[^\w.-]/g, '_');
  return `refit:${label}-${digest(address)}:`;
}

export function upgradeId({ repo, base }: Target): string {
  return idPrefix(repo) + base;
}
