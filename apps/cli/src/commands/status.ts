import { mayHaveUpgrades, withTemporal, type Upgrade } from '@refit/runtime';
import type { Command } from 'commander';
import { report } from '../output';
import { withSelectFlags, type SelectFlags } from '../upgrades/flags';
import { findUpgrades } from '../upgrades/select';
import { board, overview } from '../upgrades/view';

type Flags = SelectFlags & { all?: boolean };

function show(
  flags: Flags,
  upgrades: Upgrade[],
  linkTo?: (id: string) => string | undefined,
): void {
  const statuses = upgrades.map(({ status }) => status);
  report(flags, { upgrades: statuses }, () => {
    if (upgrades.length === 0) return 'No upgrades.';
    return flags.all
      ? overview(statuses)
      : upgrades.map(({ id, status }) => board(status, linkTo?.(id))).join('\n\n');
  });
}

export function define(command: Command): void {
  withSelectFlags(command)
    .description('show where an upgrade stands')
    .option('--all', 'every repository, in one table')
    .action(async (flags: Flags) => {
      if (!mayHaveUpgrades()) return show(flags, []);
      await withTemporal(async (temporal) =>
        show(flags, await findUpgrades(temporal, flags), temporal.linkTo),
      );
    });
}
