import type { Access } from '@refit/forge';
import { RefitError, type Plan, type Repo, type Step } from '@refit/model';
import which from 'which';

/** The programs that a step's own work needs; any one of them will do. */
function programsFor({ task, action }: Step): string[][] {
  const go = task?.type === 'client-go' || task?.type === 'promote';
  return [
    ...(go ? [['go']] : []),
    ...(action?.type === 'terraform' ? [['tofu', 'terraform']] : []),
  ];
}

export function requirePush(repo: Repo, { canPush, login }: Access): void {
  if (canPush) return;
  throw new RefitError(
    `${login} may not push to ${repo.name}.`,
    'Give that account write access, or use another token.',
  );
}

/** Refuses, before anything is opened, what no retry could cure later. */
export async function preflight(
  plan: Plan,
  access: Pick<Access, 'canPushWorkflows'>,
): Promise<void> {
  for (const step of plan.steps) {
    for (const programs of programsFor(step)) {
      const found = await Promise.all(programs.map((program) => which(program, { nothrow: true })));
      if (found.some(Boolean)) continue;
      throw new RefitError(
        `The step ${step.id} needs ${programs.join(' or ')}, which is not on PATH.`,
        'Install it, or turn the step off in refit.yaml.',
      );
    }
    const workflow = step.files.find((file) => file.startsWith('.github/workflows/'));
    if (workflow && !access.canPushWorkflows) {
      throw new RefitError(
        `The step ${step.id} changes ${workflow}, which this token may not push.`,
        'Give the token the `workflow` scope: `gh auth refresh -s workflow`.',
      );
    }
  }
}
