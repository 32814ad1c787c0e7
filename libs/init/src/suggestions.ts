import { posix } from 'node:path';
import { idOf } from './titles';
import type { StepDraft } from './draft';
import { textOf, type Project } from './project';

const REMOTE_STATE = /^[ \t]*(?:backend "(?!local")|cloud \{)/m;

async function goTests({ dir, pins }: Project): Promise<StepDraft[]> {
  if (!pins.some(({ kind }) => kind === 'client-go')) return [];
  const hasTarget = /^test *:(?!=)/m.test(await textOf(dir, 'Makefile'));
  return [
    {
      id: 'client-go',
      comments: ['While `verify` fails, the pull request is a draft that shows the errors.'],
      suggested: { verify: hasTarget ? 'make test' : 'go test ./...' },
    },
  ];
}

/** A Terraform folder with pins and remote state stands for a live cluster. */
async function clusters({ dir, files, pins }: Project): Promise<StepDraft[]> {
  const pinned = pins.filter(({ kind }) => kind === 'terraform');
  const steps: StepDraft[] = [];
  for (const folder of new Set(pinned.map(({ path }) => posix.dirname(path)))) {
    const sources = files.filter((it) => posix.dirname(it) === folder && /\.(tf|tofu)$/.test(it));
    const texts = await Promise.all(sources.map((path) => textOf(dir, path)));
    if (!texts.some((text) => REMOTE_STATE.test(text))) continue;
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
export async function suggestSteps(project: Project): Promise<StepDraft[]> {
  return [...(await goTests(project)), ...(await clusters(project))];
}
