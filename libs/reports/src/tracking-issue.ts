import {
  checklistLine,
  code,
  hasEnded,
  markdownTable,
  prose,
  type PinPlan,
  type StepStatus,
  type UpgradeJob,
  type UpgradeStatus,
} from '@refit/model';
import { tag } from './marker';
import { assemble, linesLeft, list, section } from './sections';

const HANDLE = /^@?([\w.-]+(?:\/[\w.-]+)?)$/;

interface TrackingFacts {
  key: string;
  status: UpgradeStatus;
  start: string;
  left: Pick<PinPlan, 'unsure' | 'notes'>;
  policy?: UpgradeJob['policy'];
}

export function trackingTag(base: string, key: string): string {
  return tag('upgrade', base, key);
}

/** Owners are the one thing that is meant to mention people. */
export function stepWithOwners(step: StepStatus): string {
  const owners = step.owners.map((owner) =>
    HANDLE.test(owner) ? owner.replace(HANDLE, '@$1') : code(owner),
  );
  return [checklistLine(step), owners.join(' ')].filter(Boolean).join(' · ');
}

function box(step: StepStatus): string {
  const ticked = hasEnded(step.state) && step.state !== 'cancelled';
  return `- [${ticked ? 'x' : ' '}] ${stepWithOwners(step)}`;
}

export function trackingIssueBody({ key, status, start, left, policy }: TrackingFacts): string {
  return assemble([
    trackingTag(status.base, key),
    `Refit keeps this checklist current. The plan was made from ${code(status.base)} at ${start}. State: **${status.state}**.`,
    status.steps.map(box).join('\n') || 'There is nothing to do.',
    ...section(
      'Why this version',
      policy && prose(policy.sentence),
      policy && markdownTable(policy.table.map((row) => row.map(prose))),
    ),
    ...section('Notes', list(left.notes.map(prose))),
    ...section('Left for a person', list(linesLeft(left.unsure))),
    ...section(
      'Steering',
      `With write access, comment ${code('/refit approve STEP SHA')}, ${code('/refit retry STEP')} or ${code('/refit skip STEP')} here. On a pull request, leave out the step.`,
    ),
  ]);
}
