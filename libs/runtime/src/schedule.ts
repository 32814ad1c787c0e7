import { WORKFLOWS, type Target, type UpgradeRequest } from '@refit/model';
import {
  ScheduleAlreadyRunning,
  ScheduleNotFoundError,
  type ScheduleOptions,
} from '@temporalio/client';
import { upgradeId } from './ids';
import type { Temporal } from './temporal';

function scheduleId(target: Target): string {
  return `watch:${upgradeId(target)}`;
}

/** Creates the target's Temporal Schedule, or changes the one that is there. It ticks once at once. */
export async function startWatch(
  { client }: Temporal,
  template: Omit<UpgradeRequest, 'job'>,
  everyMs: number,
  taskQueue: string,
): Promise<string> {
  const id = scheduleId(template);
  const definition: Pick<ScheduleOptions, 'spec' | 'action' | 'policies'> = {
    spec: { intervals: [{ every: everyMs }] },
    action: {
      type: 'startWorkflow',
      workflowType: WORKFLOWS.watch,
      workflowId: id,
      taskQueue,
      args: [template, upgradeId(template)],
    },
    policies: { overlap: 'SKIP' },
  };
  try {
    await client.schedule.create({ scheduleId: id, ...definition });
  } catch (error) {
    if (!(error instanceof ScheduleAlreadyRunning)) throw error;
    await client.schedule.getHandle(id).update(({ state }) => ({ ...definition, state }));
  }
  await client.schedule.getHandle(id).trigger('SKIP');
  return id;
}

/** False if the target was not being watched. */
export async function stopWatch({ client }: Temporal, target: Target): Promise<boolean> {
  try {
    await client.schedule.getHandle(scheduleId(target)).delete();
    return true;
  } catch (error) {
    if (error instanceof ScheduleNotFoundError) return false;
    throw error;
  }
}
