import { parseMinor, printable, type ForgeKind } from '@refit/model';
import type { Command } from 'commander';
import { examine, type Finding } from '../doctor/finding';
import { jsonOption, paint, report, type JsonFlag } from '../output';
import { table } from '../table';
import { forgeOption } from '../upgrades/flags';

const COLOURS = { ok: 'green', warning: 'yellow', failed: 'red' } as const;

interface Flags extends JsonFlag {
  forge?: ForgeKind;
  to?: string;
}

function rowsOf({ name, state, detail, remedy }: Finding): string[][] {
  const advice = remedy ? [['', '', paint('dim', remedy)]] : [];
  return [[paint(COLOURS[state], state), name, printable(detail)], ...advice];
}

export function define(command: Command): void {
  command
    .description('test the set-up, and say how to mend it')
    .argument('[dir|url]', 'the repository', '.')
    .addOption(forgeOption())
    .option('--to <version>', 'the minor to plan for; else the newest in the catalog')
    .addOption(jsonOption())
    .action(async (place: string, flags: Flags) => {
      const to = flags.to === undefined ? undefined : parseMinor(flags.to);
      const { checkCatalog, checkGit, checkTemporal } = await import('../doctor/machine');
      const { examineRepository } = await import('../doctor/repository');
      const findings = await Promise.all([
        examine('git', checkGit),
        examine('temporal', checkTemporal),
        examine('catalog', checkCatalog),
        examineRepository({ place, forge: flags.forge, to }),
      ]);
      const checks = findings.flat();
      const ok = checks.every(({ state }) => state !== 'failed');
      report(flags, { ok, checks }, () => table(checks.flatMap(rowsOf)));
      process.exitCode = ok ? 0 : 1;
    });
}
