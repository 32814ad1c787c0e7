import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { stripVTControlCharacters } from 'node:util';
import { logFile } from '@refit/files';
import { printable, RefitError } from '@refit/model';
import type { Upgrade } from '@refit/runtime';
import type { Command } from 'commander';
import { report } from '../output';
import { withSelectFlags, type SelectFlags } from '../upgrades/flags';
import { stepIn, withUpgrade } from '../upgrades/select';

async function showLog(upgrade: Upgrade, id: string, flags: SelectFlags): Promise<void> {
  const file = logFile(upgrade.request, stepIn(upgrade, id).id);
  if (!existsSync(file)) {
    throw new RefitError(
      `No command of the step ${id} has run on this machine.`,
      'A log stays with the worker that ran it; the pull request has its end.',
    );
  }
  const log = await readFile(file, 'utf8');
  report(flags, { step: id, file, log }, () => printable(stripVTControlCharacters(log)).trimEnd());
}

export function define(command: Command): void {
  withSelectFlags(command)
    .description("show what a step's commands printed, with secrets masked")
    .argument('<step>')
    .action((id: string, flags: SelectFlags) =>
      withUpgrade(flags, (upgrade) => showLog(upgrade, id, flags), true),
    );
}
