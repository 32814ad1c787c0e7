import { FAILURES, type StepRef } from '@refit/model';
import type { Context } from '@temporalio/activity';
import type { ActivityInterceptors } from '@temporalio/worker';
import { count } from './metrics';

/** These run again and again while nothing happens. */
const POLLS = ['lookAtForge', 'checkReady'];

function resultOf(error: unknown): string {
  const { type } = Object(error) as { type?: string };
  return type === FAILURES.needsPerson || type === FAILURES.badInput ? 'needs-person' : 'failed';
}

/** Counts each attempt at an activity, and names its repository and step in what it logs. */
export function observeActivity(context: Context): ActivityInterceptors {
  const activity = context.info.activityType;
  let subject = {};
  return {
    outbound: { getLogAttributes: (attributes, next) => next({ ...attributes, ...subject }) },
    inbound: {
      async execute(input, next) {
        const { repo, base, step } = Object(input.args[0]) as Partial<StepRef>;
        subject = { repo: repo?.name, base, step };
        const start = Date.now();
        try {
          const answer = await next(input);
          count('refit_activities', { activity, result: 'done' });
          const level = POLLS.includes(activity) ? 'debug' : 'info';
          context.log[level]('Activity done', { durationMs: Date.now() - start });
          return answer;
        } catch (error) {
          count('refit_activities', { activity, result: resultOf(error) });
          throw error;
        }
      },
    },
  };
}
