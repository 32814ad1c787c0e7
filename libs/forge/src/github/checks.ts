import type { Check } from '@refit/model';
import * as z from 'zod';
import type { GitHubApi } from './api';
import { readAll } from './client';

const COMMIT = /^([\da-f]{40}|[\da-f]{64})$/;
const PASSING = ['success', 'neutral', 'skipped'];
const ABANDONED = ['cancelled', 'stale'];
const BEST_TO_WORST: Check['state'][] = ['passed', 'pending', 'failed'];

const status = z.object({
  context: z.string(),
  state: z.string(),
  target_url: z.string().nullable(),
});
const run = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: z.string().nullable(),
  html_url: z.string().nullable(),
});
type Run = z.infer<typeof run>;

// The combined `state` is passed over: it is `pending` for a commit with no status at all.
const statusPage = z.object({ statuses: z.array(status) }).transform((page) => page.statuses);
const runPage = z.object({ check_runs: z.array(run) }).transform((page) => page.check_runs);

function toCheck(name: string, result: string | null, url: string | null): Check {
  if (result === null || result === 'pending')
    return { name, state: 'pending', url: url ?? undefined };
  return { name, state: PASSING.includes(result) ? 'passed' : 'failed', url: url ?? undefined };
}

function isSuperseded({ id, name, conclusion }: Run, runs: Run[]): boolean {
  return (
    ABANDONED.includes(conclusion ?? '') &&
    runs.some((other) => other.name === name && other.id > id)
  );
}

/** Two workflows may each have a job called `build`. One passing must not hide the other. */
function worstOfEachName(checks: Check[]): Check[] {
  const worstLast = checks.toSorted(
    (one, other) => BEST_TO_WORST.indexOf(one.state) - BEST_TO_WORST.indexOf(other.state),
  );
  const byName = new Map(worstLast.map((check) => [check.name, check]));
  return [...byName.values()].sort((one, other) => one.name.localeCompare(other.name));
}

/** Commit statuses and check runs are separate lists on GitHub. */
export async function readChecks(
  { rest, at }: GitHubApi,
  commitOrBranch: string,
): Promise<Check[]> {
  const ref = COMMIT.test(commitOrBranch) ? commitOrBranch : `heads/${commitOrBranch}`;
  const [statuses, runs] = await Promise.all([
    readAll(statusPage, (page) => rest.repos.getCombinedStatusForRef({ ...at, ref, ...page })),
    readAll(runPage, (page) => rest.checks.listForRef({ ...at, ref, ...page })),
  ]);
  return worstOfEachName([
    ...statuses.map((each) => toCheck(each.context, each.state, each.target_url)),
    ...runs
      .filter((each) => !isSuperseded(each, runs))
      .map((each) => toCheck(each.name, each.conclusion, each.html_url)),
  ]);
}
