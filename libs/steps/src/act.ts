import { RefitError } from '@refit/model';
import type { Action, ActionPreview, CommandResult, Step } from '@refit/model';
import { prepareHelmRepair, prepareStorageMigration } from './cluster-actions';
import type { PreparedAction } from './prepared';
import { CommandFailed, withShell, type Context, type Shell } from './shell';
import { prepareTerraform } from './terraform';

function prepareByType(action: Action, shell: Shell): Promise<PreparedAction> {
  switch (action.type) {
    case 'terraform':
      return prepareTerraform(action.dir, shell);
    case 'helm-repair':
      return prepareHelmRepair(action, shell);
    case 'storage-migration':
      return prepareStorageMigration(action, shell);
  }
}

async function prepare(action: Action, shell: Shell): Promise<PreparedAction> {
  try {
    return await prepareByType(action, shell);
  } catch (error) {
    shell.context.signal?.throwIfAborted();
    if (!(error instanceof CommandFailed)) throw error;
    const remedy = error.result.remedy ?? 'Nothing was applied. Correct this, then retry the step.';
    throw new RefitError(error.message, remedy);
  }
}

/** What the step's action would do now. Changes nothing. */
export async function previewAction(step: Step, context: Context): Promise<ActionPreview> {
  const { action } = step;
  if (!action) throw new RefitError(`${step.id} has no action.`, 'Give it terraform or helm.');
  return withShell(step, context, async (shell) => (await prepare(action, shell)).preview);
}

/**
 * Previews the action again and, unless that differs from `approvedDigest`, carries out that very
 * plan and then `after`. Nothing is tried twice.
 */
export function act(
  step: Step,
  context: Context,
  approvedDigest?: string,
): Promise<{ changed: ActionPreview } | { commands: CommandResult[] }> {
  return withShell(step, context, async (shell) => {
    const action = step.action && (await prepare(step.action, shell));
    if (action && action.preview.digest !== approvedDigest) return { changed: action.preview };
    await shell.untilFailure(async () => {
      await action?.perform();
      for (const command of step.after) await shell.run('after', command);
    });
    return { commands: shell.results };
  });
}
