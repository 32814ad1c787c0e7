import { RefitError } from '@refit/model';
import { signalUpgrade } from '@refit/runtime';
import type { Command } from 'commander';
import { report } from '../output';
import { withSelectFlags, type SelectFlags } from '../upgrades/flags';
import { stepIn, withUpgrade } from '../upgrades/select';

export function define(command: Command): void {
  withSelectFlags(command)
    .description('try a paused step again')
    .argument('<step>')
    .action((id: string, flags: SelectFlags) =>
      withUpgrade(flags, async (upgrade, temporal) => {
        const { state } = stepIn(upgrade, id);
        if (state !== 'paused')
          throw new RefitError(`The step ${id} is ${state}.`, 'Only a paused step can be retried.');
        await signalUpgrade(temporal, upgrade.id, { verb: 'retry', step: id });
        report(flags, { step: id, order: 'retry' }, () => `The upgrade will try ${id} again.`);
      }),
    );
}
