import { loadCatalog } from '@refit/catalog';
import { appendToLog } from '@refit/files';
import type { Job, PinPlan, Plan, StepRef } from '@refit/model';
import { planPromotion, planUpgrade } from '@refit/plan';
import type { Context as StepContext } from '@refit/steps';
import { Context } from '@temporalio/activity';

/** The plan as the checkout in `dir` configures it, with the pins that were derived at the start. */
export async function planIn(
  dir: string,
  { job, pins }: { job: Job; pins?: PinPlan },
  only?: string,
): Promise<Plan> {
  if (job.type === 'promotion') return planPromotion(dir, job.promotion, { migrate: job.migrate });
  return planUpgrade(dir, { to: job.to, catalog: await loadCatalog(), pins, staged: true, only });
}

export async function contextFor(
  ref: StepRef,
  dir: string,
  signal = Context.current().cancellationSignal,
): Promise<StepContext> {
  return {
    dir,
    signal,
    catalog: await loadCatalog(),
    log: (text) => appendToLog(ref, ref.step, text),
  };
}
