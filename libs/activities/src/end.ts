import {
  code,
  firstStatus,
  link,
  supersedes,
  titleOf,
  type Activities,
  type UpgradeRequest,
} from '@refit/model';
import { readMarker, trackingTag, withMarker } from '@refit/reports';
import { branchNamed, findBranch, isOwn, pullRequestOf, type Branch } from './branch';
import { Ledger, recordedKeys } from './ledger';
import { stopPolling } from './poll-share';
import { branchesOf, headRef, withSite, type Site } from './site';
import { commentOnce, trackingBody } from './tracking';

/** Closes Refit's pull request with a word of why. The branch goes too, unless people's work is on it. */
export async function withdraw(site: Site, branch: Branch, why: string): Promise<void> {
  const { forge, mirror } = site;
  const { pullRequest, tip } = branch;
  if (pullRequest?.state === 'open') {
    const marker = readMarker(pullRequest.body) ?? {
      format: 1,
      branch: branch.name,
      head: '',
      at: '',
    };
    await commentOnce(forge, pullRequest.number, ['withdrawn'], why);
    await forge.updatePullRequest(pullRequest.number, {
      state: 'closed',
      body: withMarker(pullRequest.body, { ...marker, withdrawn: true }),
    });
  }
  const merged = pullRequest?.state === 'merged' && pullRequest.head === tip;
  // A branch that cannot be deleted is untidy, and no reason to stop.
  if (tip && (merged || isOwn(branch.commits)))
    await mirror.push(headRef(branch.name), undefined, tip).catch(() => undefined);
}

async function withdrawAll(site: Site, key: string, why: string): Promise<void> {
  const prefix = headRef(branchesOf(site.base, key));
  for (const ref of [...site.refs.keys()].filter((name) => name.startsWith(prefix))) {
    const name = ref.slice(headRef('').length);
    await withdraw(
      site,
      { ...(await branchNamed(site, name)), pullRequest: await pullRequestOf(site, name) },
      why,
    );
  }
}

export function endStep(input: Parameters<Activities['endStep']>[0]): Promise<void> {
  return withSite(input, async (site) => {
    await new Ledger(site, input.key).create(`steps/${input.step}/end`, input.progress);
    if (input.progress.state !== 'nothing-to-do')
      await withdraw(site, await findBranch(site, input), 'This step was skipped.');
  });
}

/** A cancelled upgrade is not recorded as finished: the same command takes it up again. */
export function endUpgrade(input: Parameters<Activities['endUpgrade']>[0]): Promise<void> {
  const { key, issue, status } = input;
  stopPolling(input);
  return withSite(input, async (site) => {
    const ledger = new Ledger(site, key);
    if (status.state === 'cancelled') await withdrawAll(site, key, 'The upgrade was cancelled.');
    if (issue !== undefined)
      await site.forge.updateIssue(issue, {
        state: 'closed',
        body: trackingBody(key, await ledger.start(), status),
      });
    if (status.state === 'completed') await ledger.create('finish', status);
  });
}

/** Closes what unfinished upgrades to this minor or an older one have open. What they merged stays. */
export async function supersedeOlder(
  site: Site,
  key: string,
  request: UpgradeRequest,
  url: string | undefined,
): Promise<void> {
  const { job } = request;
  const why = `Superseded by ${url?.startsWith('http') ? link(titleOf(job), url) : code(titleOf(job))}.`;
  for (const other of recordedKeys(site).filter((name) => name !== key)) {
    const ledger = new Ledger(site, other);
    const older = ledger.has('finish') ? undefined : (await ledger.start()).job;
    if (!older || (titleOf(older) !== titleOf(job) && !supersedes(job, older))) continue;
    await withdrawAll(site, other, why);
    const issue = await site.forge.findIssue(trackingTag(site.base, other));
    if (issue?.state === 'open') {
      await commentOnce(site.forge, issue.number, ['superseded'], why);
      await site.forge.updateIssue(issue.number, { state: 'closed' });
    }
    await ledger.create('finish', {
      ...firstStatus({ ...request, job: older }),
      state: 'superseded',
      detail: why,
    });
  }
}
