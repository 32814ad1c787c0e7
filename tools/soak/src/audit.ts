// What must hold after a trial. All of it is read from the forge and the world, not from Refit.
import { git, type TestPullRequest } from '@refit/testbed';
import type { Trial } from './trial';
import type { World } from './world';

/** What an upgrade left on the forge. */
export interface Remains {
  tree: string;
  /** Each pull request's branch and state, sorted. */
  pullRequests: string[];
  /** The state of each issue. */
  issues: string[];
  commits: number;
}

interface ReviewReply {
  state: string;
  commit_id: string;
  submitted_at: string;
}

export async function remainsOf({ remote }: Trial): Promise<Remains> {
  const clone = await remote.clone();
  const [pullRequests, issues] = await Promise.all([remote.pullRequests(), remote.issues()]);
  return {
    tree: git(clone, 'rev-parse', 'HEAD^{tree}'),
    pullRequests: pullRequests.map(({ branch, state }) => `${branch} ${state}`).sort(),
    issues: issues.map(({ state }) => state),
    commits: Number(git(clone, 'rev-list', '--count', 'HEAD')),
  };
}

export function differences(found: Remains, undisturbed: Remains): string[] {
  return (Object.keys(found) as (keyof Remains)[])
    .filter((part) => String(found[part]) !== String(undisturbed[part]))
    .map(
      (part) => `${part}: ${String(found[part])}, but undisturbed: ${String(undisturbed[part])}`,
    );
}

async function wasApproved({ remote }: Trial, { number, head }: TestPullRequest): Promise<boolean> {
  const [pull, reviews] = await Promise.all([
    remote.api<{ merged_at: string }>('maintainer', 'GET', `pulls/${number}`),
    remote.api<ReviewReply[]>('maintainer', 'GET', `pulls/${number}/reviews`),
  ]);
  return reviews.some(
    ({ state, commit_id, submitted_at }) =>
      state === 'APPROVED' &&
      commit_id === head &&
      Date.parse(submitted_at) <= Date.parse(pull.merged_at),
  );
}

/** Merges without approval of the merged head, and an `after` that did not run exactly once. */
export async function breaches(trial: Trial, world: World): Promise<string[]> {
  const found: string[] = [];
  for (const pullRequest of await trial.remote.pullRequests()) {
    if (pullRequest.state === 'merged' && !(await wasApproved(trial, pullRequest)))
      found.push(`${pullRequest.branch} was merged without approval`);
  }
  const notes = world.notesOf(trial.root).join(' ');
  if (notes !== 'start end') found.push(`\`after\` noted "${notes}"`);
  return found;
}
