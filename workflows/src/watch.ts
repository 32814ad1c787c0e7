import { firstStatus, titleOf, type UpgradeRequest } from '@refit/model';
import { startChild } from '@temporalio/workflow';
import { call } from './calls';
import { supersedeSignal, tell } from './messages';
import type { upgrade } from './upgrade';

/** One tick of `refit watch`: asks the policy, and starts the upgrade that it calls for. */
export async function watchPolicy(
  template: Omit<UpgradeRequest, 'job'>,
  workflowId: string,
): Promise<string> {
  const { repo, base } = template;
  const { job, sentence } = await call('Ask the policy').checkPolicy({ repo, base });
  if (!job) return sentence;
  const request = { ...template, job };
  try {
    await startChild<typeof upgrade>('upgrade', {
      workflowId,
      args: [request],
      memo: { request, status: firstStatus(request) },
      staticSummary: titleOf(job),
      parentClosePolicy: 'ABANDON',
    });
  } catch (error) {
    if ((error as Error).name !== 'WorkflowExecutionAlreadyStartedError') throw error;
    await tell(workflowId, supersedeSignal, request);
  }
  return sentence;
}
