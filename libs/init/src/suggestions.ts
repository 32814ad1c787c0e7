import { posix } from 'node:path';
import { readSmallFile } from '@refit/plan';
import type { StepDraft } from './draft';
import type { Project } from './project';
import { idOf } from './titles';

const REMOTE_STATE = /^[ \t]*(?:backend "(?!local")|cloud \{)/m;

function goTests({ dir, pins }: Project): StepDraft[] {
  if (!pins.some(({ kind }) => kind === 'client-go')) return [];
  const hasTarget = /^test *:(?!=)/m.test(readSmallFile(dir, 'Makefile'));
  return [
    {
      id: 'client-go',
      comments: ['While `verify` fails, the pull request is a draft that shows the errors.'],
      suggested: { verify: hasTarget ? 'make test' : 'go test ./...' },
    },
  ];
}

/** A Terraform folder with pins and remote state stands for a live cluster. */
function clusters({ dir, files, pins }: Project): StepDraft[] {
  const pinned = pins.filter(({ kind }) => kind === 'terraform');
  const steps: StepDraft[] = [];
  for (const folder of new Set(pinned.map(({ path }) => posix.dirname(path)))) {
    const sources = files.filter((it) => posix.dirname(it) === folder && /\.(tf|tofu)$/.test(it));
    if (!sources.some((path) => REMOTE_STATE.test(readSmallFile(dir, path)))) continue;
    steps.push({
      id: idOf(
        `cluster ${posix.basename(folder)}`,
        steps.map(({ id }) => id),
      ),
      comments: ['Puts the plan in the pull request, and applies it after the merge.'],
      suggested: { terraform: folder },
    });
  }
  return steps;
}

/** Steps that the repository seems to call for. They run commands, so all are commented out. */
export function suggestSteps(project: Project): StepDraft[] {
  return [...goTests(project), ...clusters(project)];
}
