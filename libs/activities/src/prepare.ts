import { withWorkTree } from '@refit/git';
import type { InputOf, Prepared, PullRequest, StepRef } from '@refit/model';
import { readMarker } from '@refit/reports';
import { isReady } from '@refit/steps';
import { findBranch, fitOf, isOwn, type Branch } from './branch';
import { buildStep, verifyPush, type Work } from './build';
import { landingOf } from './landing';
import { Ledger } from './ledger';
import { ownersOf } from './owners';
import { contextFor, planIn } from './planning';
import { propose } from './propose';
import { withBaseTree, withSite, type Site } from './site';
import { withdraw } from './withdraw';

function prepared({ number, url }: PullRequest, head: string): Prepared {
  return { result: 'pull-request', number, url, head };
}

/** A rebuild voids approvals, so it needs a reason. */
async function isCurrent(site: Site, branch: Branch, retry: boolean): Promise<boolean> {
  const marker = branch.pullRequest && readMarker(branch.pullRequest.body);
  if (!marker || marker.head !== branch.tip || (retry && marker.failure)) return false;
  return !isOwn(branch.commits) || (await fitOf(site, branch)) === 'clean';
}

/** Tells the forge of a merge that it has missed. False if there is none. */
async function recordLanding(site: Site, branch: Branch, open: PullRequest): Promise<boolean> {
  const head = readMarker(open.body)?.head;
  const commit = head && (await landingOf(site, branch, head));
  if (commit) await site.forge.recordMerge?.(open, commit);
  return Boolean(commit);
}

/** On a person's retry: reopens the pull request, or lets a new one take its place. */
async function revive({ forge }: Site, branch: Branch, closed: PullRequest): Promise<Branch> {
  if (branch.tip !== closed.head) return { ...branch, pullRequest: undefined };
  await forge.updatePullRequest(closed.number, { state: 'open' });
  return { ...branch, pullRequest: { ...closed, state: 'open' } };
}

async function bringUpToDate(site: Site, ref: StepRef, branch: Branch): Promise<Prepared> {
  const start = await new Ledger(site, ref.key).start();
  return withWorkTree(site.mirror, site.tip, async (tree) => {
    // The step's commands come from the base, also when they run on a person's commit.
    const plan = await planIn(tree.dir, start, ref.step);
    const step = plan.steps.find(({ id }) => id === ref.step);
    let detail = 'The base branch no longer calls for this step.';
    if (step) {
      const work: Work = { site, ref, start, plan, step, branch };
      const owners = await ownersOf(step, tree.dir);
      const built = isOwn(branch.commits) ? await buildStep(work, tree) : await verifyPush(work);
      if (typeof built !== 'string')
        return prepared(await propose(work, built, owners), built.head);
      detail = built;
    }
    await withdraw(site, branch, `There is nothing left to do. ${detail}`);
    return { result: 'nothing-to-do', detail };
  });
}

/** Edits, runs, verifies, pushes and opens the pull request, as far as that is not done already. */
export function prepareStep(input: InputOf<'prepareStep'>): Promise<Prepared> {
  return withSite(input, async (site) => {
    let branch = await findBranch(site, input);
    const found = branch.pullRequest;
    if (found?.state === 'closed' && input.retry) branch = await revive(site, branch, found);
    const { pullRequest } = branch;
    if (
      pullRequest &&
      (pullRequest.state !== 'open' || (await recordLanding(site, branch, pullRequest)))
    )
      return prepared(pullRequest, pullRequest.head);
    if (pullRequest && (await isCurrent(site, branch, input.retry)))
      return prepared(pullRequest, branch.tip as string);
    return bringUpToDate(site, input, branch);
  });
}

export function checkReady(ref: StepRef): Promise<boolean> {
  return withBaseTree(ref, async (dir, site) => {
    const plan = await planIn(dir, await new Ledger(site, ref.key).start(), ref.step);
    const step = plan.steps.find(({ id }) => id === ref.step);
    const result = step && (await isReady(step, await contextFor(ref, dir)));
    return result?.ok ?? true;
  });
}
