import { code, link, prose } from './markdown';
import type { StepState, StepStatus } from './upgrade';

export const STATE_MARKS: Record<StepState, string> = {
  pending: '·',
  waiting: '…',
  working: '▶',
  'in-review': '◆',
  acting: '▶',
  paused: '!',
  cancelled: '✗',
  done: '✓',
  'nothing-to-do': '✓',
  skipped: '–',
};

/** A step as one line of Markdown, for the tracking issue and the Temporal UI. */
export function checklistLine(step: StepStatus): string {
  const pullRequest = step.pullRequest && link(`pull request ${step.number}`, step.pullRequest);
  const state = [step.state, prose(step.detail)].filter(Boolean).join(': ');
  return [`${prose(step.title)} (${code(step.id)})`, pullRequest, state]
    .filter(Boolean)
    .join(' · ');
}
