import { relative, resolve, sep } from 'node:path';
import { loadCatalog } from '@refit/catalog';
import { loadConfig } from '@refit/config';
import { plural, printable } from '@refit/model';
import { scanRepository, type Drift } from '@refit/pins';
import type { Command } from 'commander';
import { jsonOption, paint, report, type JsonFlag } from '../output';

/** A workflow command that GitHub Actions shows on the line. Its paths start at the workspace. */
function annotation({ path, line, reason }: Drift, dir: string): string {
  const file = relative(process.env.GITHUB_WORKSPACE ?? dir, resolve(dir, path)).replaceAll(
    sep,
    '/',
  );
  const property = printable(file).replace(/[%\n:,]/g, encodeURIComponent);
  const message = printable(reason).replace(/[%\n]/g, encodeURIComponent);
  return `::error file=${property},line=${line},title=Version drift::${message}`;
}

function plainLine({ path, line, reason }: Drift): string {
  return `${printable(path)}:${line}: ${paint('yellow', reason)}`;
}

function describe(drift: Drift[], dir: string): string {
  if (drift.length === 0) return 'No drift.';
  const lines = drift.map((entry) =>
    process.env.GITHUB_ACTIONS === 'true' ? annotation(entry, dir) : plainLine(entry),
  );
  const remedy = 'Update each, mark it "refit: ignore", or give it a place in refit.yaml.';
  return [...lines, `Drift on ${plural(drift.length, 'line')}. ${remedy}`].join('\n');
}

export function define(command: Command): void {
  command
    .description('fail when a pin lags the rest of the repository')
    .argument('[dir]', 'the repository', '.')
    .addOption(jsonOption())
    .action(async (dir: string, flags: JsonFlag) => {
      const { pins: settings } = await loadConfig(dir);
      const { window, drift } = await scanRepository(dir, {
        catalog: await loadCatalog(),
        settings,
      });
      report(flags, { window, drift }, () => describe(drift, dir));
      process.exitCode = drift.length > 0 ? 1 : 0;
    });
}
