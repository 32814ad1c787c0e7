import { connectForge, type Forge } from '@refit/forge';
import { inert, type InputOf, type Beginning, type UpgradeStatus } from '@refit/model';
import { deadlineComment, tag, trackingIssueBody, trackingTag } from '@refit/reports';
import { Ledger, type StartRecord } from './ledger';
import { withSite, type Site } from './site';

export function trackingBody(
  key: string,
  { commit, left, job }: StartRecord,
  status: UpgradeStatus,
): string {
  return trackingIssueBody({
    key,
    status,
    start: commit,
    left,
    policy: job.type === 'upgrade' ? job.policy : undefined,
  });
}

/** Comments, unless Refit's comment with these `names` is there already. */
export async function commentOnce(
  forge: Forge,
  number: number,
  names: string[],
  text: string,
): Promise<void> {
  const mark = tag(...names);
  const [{ login }, comments] = await Promise.all([forge.access(), forge.comments(number)]);
  if (comments.some(({ author, body }) => author === login && body.startsWith(mark))) return;
  await forge.comment(number, `${mark}\n${text}`);
}

export async function ensureTrackingIssue(
  { forge, base }: Site,
  key: string,
  start: StartRecord,
  status: UpgradeStatus,
): Promise<Beginning['issue']> {
  const issue =
    (await forge.findIssue(trackingTag(base, key))) ??
    (await forge.openIssue(inert(status.title), trackingBody(key, start, status)));
  if (issue?.state === 'closed') await forge.updateIssue(issue.number, { state: 'open' });
  return issue && { number: issue.number, url: issue.url };
}

export function updateTrackingIssue(input: InputOf<'updateTrackingIssue'>): Promise<void> {
  return withSite(input, async (site) => {
    const start = await new Ledger(site, input.key).start();
    await site.forge.updateIssue(input.issue, {
      body: trackingBody(input.key, start, input.status),
    });
  });
}

export async function remindOfDeadline({
  repo,
  issue,
  deadline,
  status,
}: InputOf<'remindOfDeadline'>): Promise<void> {
  await commentOnce(
    await connectForge(repo),
    issue,
    ['deadline', deadline],
    deadlineComment(deadline, status),
  );
}
