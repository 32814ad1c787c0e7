import { printable } from '@refit/model';
import { signalUpgrade } from '@refit/runtime';
import type { Command } from 'commander';
import { report } from '../output';
import { approve } from '../upgrades/approval';
import { withSelectFlags, type SelectFlags } from '../upgrades/flags';
import { stepIn, withUpgrade } from '../upgrades/select';

export function define(command: Command): void {
  withSelectFlags(command)
    .description("approve a step's pull request, with your own token")
    .argument('<step>')
    .action((id: string, flags: SelectFlags) =>
      withUpgrade(flags, async (upgrade, temporal) => {
        const step = stepIn(upgrade, id);
        const approved = await approve(upgrade.request.repo, step);
        const caveat = step.state === 'paused' ? printable(` It stays paused: ${step.detail}`) : '';
        // Only a hint: the upgrade may have seen the approval and ended already.
        await signalUpgrade(temporal, upgrade.id, 'look').catch(() => undefined);
        report(
          flags,
          { step: id, approved },
          () => `Approved ${id} at ${approved.slice(0, 12)}.${caveat}`,
        );
      }),
    );
}
