import type { UpgradeStatus } from '@refit/model';
import { signalUpgrade, type Temporal, type Upgrade } from '@refit/runtime';
import type { Command } from 'commander';
import { report } from '../output';
import { withSelectFlags, type SelectFlags } from '../upgrades/flags';
import { statesOf } from '../upgrades/follow';
import { interruption } from '../upgrades/interrupt';
import { withWorkerFor } from '../upgrades/own-worker';
import { withUpgrade } from '../upgrades/select';
import { board } from '../upgrades/view';

async function lastStatus(temporal: Temporal, upgrade: Upgrade): Promise<UpgradeStatus> {
  let last = upgrade;
  for await (const state of statesOf(temporal, upgrade, interruption())) last = state;
  return last.status;
}

export function define(command: Command): void {
  withSelectFlags(command)
    .description('end an upgrade and close its pull requests; what has merged stays')
    .action((flags: SelectFlags) =>
      withUpgrade(flags, async (upgrade, temporal) => {
        await signalUpgrade(temporal, upgrade.id, 'cancel');
        const status = await withWorkerFor(temporal, upgrade, () => lastStatus(temporal, upgrade));
        report(flags, { upgrades: [status] }, () => board(status));
        if (status.detail || status.state === 'running') process.exitCode = 1;
      }),
    );
}
