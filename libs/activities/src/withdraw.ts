import { readMarker, withMarker } from '@refit/reports';
import { branchNamed, isOwn, pullRequestOf, type Branch } from './branch';
import { branchesOf, headRef, type Site } from './site';
import { commentOnce } from './tracking';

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

export async function withdrawAll(site: Site, key: string, why: string): Promise<void> {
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
