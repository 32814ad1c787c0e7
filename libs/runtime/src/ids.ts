import { createHash } from 'node:crypto';
import type { Repo, Target } from '@refit/model';

/** The task queue of `refit worker`. */
export function sharedQueue(): string {
  return process.env.REFIT_TASK_QUEUE || 'refit';
}

/** `refit worker` starts its Temporal identity with this, which is how a client finds one. */
export const SERVICE_IDENTITY = 'refit-worker';

const OWN_QUEUE = 'refit-own-';

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}

/** A task queue for workers inside `refit upgrade`, which holds only their user's own work. */
export function ownQueue(name: string): string {
  return OWN_QUEUE + digest(name);
}

export function isOwnQueue(queue: string): boolean {
  return queue.startsWith(OWN_QUEUE);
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
