import { loadCatalog } from '@refit/catalog';
import { planUpgrade } from '@refit/plan';
import type { Command } from 'commander';
import { jsonOption, report, type JsonFlag } from '../output';
import { describePlan, publicMove } from '../plan-text';
import { noteSubfolder } from '../repository-root';
import { resolveTarget, withTargetOptions, type TargetFlags } from '../target';

async function run(dir: string, flags: TargetFlags & JsonFlag): Promise<void> {
  const { policy, ...target } = await resolveTarget(dir, flags);
  const plan = await planUpgrade(dir, { ...target, catalog: await loadCatalog(), staged: true });
  noteSubfolder(dir);
  const steps = plan.steps.map((step) => ({ ...step, moves: step.moves.map(publicMove) }));
  const notes = policy ? [policy.sentence, ...plan.notes] : plan.notes;
  report(flags, { ...plan, steps, notes, policy }, describePlan);
}

export function define(command: Command): void {
  withTargetOptions(command)
    .description('show the steps of an upgrade, and change nothing')
    .argument('[dir]', 'the repository', '.')
    .addOption(jsonOption())
    .action(run);
}
