import { userInfo } from 'node:os';
import { connectForge, reviewLocally } from '@refit/forge';
import { approvalCommand, RefitError, type Repo, type StepStatus } from '@refit/model';

/** Approves, as the caller, what the step shows now. Returns the commit or plan that it names. */
export async function approve(repo: Repo, step: StepStatus): Promise<string> {
  const { id, state, number, head, digest } = step;
  if (number === undefined || head === undefined || (state !== 'in-review' && state !== 'paused')) {
    throw new RefitError(
      `The step ${id} is ${state}, so there is nothing to approve.`,
      '`refit status` shows which steps are in review.',
    );
  }
  const forge = await connectForge(repo);
  const subject = digest ?? (await forge.pullRequest(number)).head;
  if (repo.forge === 'local') {
    await reviewLocally(repo, number, {
      author: userInfo().username,
      verdict: 'approved',
      commit: subject,
    });
    return subject;
  }
  const { login, canPush } = await forge.access();
  if (!canPush)
    throw new RefitError(
      `${login} has no write access to ${repo.name}, so this approval would not count.`,
      'Ask someone who has.',
    );
  await forge.comment(number, approvalCommand(subject));
  return subject;
}
