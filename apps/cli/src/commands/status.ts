import { hasWorker, mayHaveUpgrades, withTemporal, type Temporal } from '@refit/runtime';
import type { Command } from 'commander';
import { report } from '../output';
import { withSelectFlags, type SelectFlags } from '../upgrades/flags';
import { findUpgrades } from '../upgrades/select';
import { board, overview, type ShownStatus } from '../upgrades/view';

type Flags = SelectFlags & { all?: boolean };

interface Shown {
  status: ShownStatus;
  ui?: string;
}

async function survey(temporal: Temporal, flags: Flags): Promise<Shown[]> {
  const upgrades = await findUpgrades(temporal, flags);
  const unattended = new Set(upgrades.filter(({ open }) => open).map(({ queue }) => queue));
  for (const queue of unattended) if (await hasWorker(temporal, queue)) unattended.delete(queue);
  const uiStays = await temporal.outlastsThisProcess();
  return upgrades.map(({ id, open, queue, status }) => ({
    status: open && unattended.has(queue) ? { ...status, stopped: true } : status,
    ui: uiStays ? temporal.linkTo(id) : undefined,
  }));
}

export function define(command: Command): void {
  withSelectFlags(command)
    .description('show where an upgrade stands')
    .option('--all', 'every repository, in one table')
    .action(async (flags: Flags) => {
      const shown = mayHaveUpgrades()
        ? await withTemporal((temporal) => survey(temporal, flags))
        : [];
      const upgrades = shown.map(({ status }) => status);
      report(flags, { upgrades }, () => {
        if (shown.length === 0 && flags.all) return 'No upgrades.';
        if (shown.length === 0) return 'No upgrades of this repository. --all lists every one.';
        if (flags.all) return overview(upgrades);
        return shown.map(({ status, ui }) => board(status, ui)).join('\n\n');
      });
    });
}
