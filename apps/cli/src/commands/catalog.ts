import { minorsOf, releaseOf } from '@refit/catalog';
import { updateCatalog, type Update } from '@refit/catalog/policy';
import { InvalidArgumentError, type Command } from 'commander';
import { jsonOption, paint, report, type JsonFlag } from '../output';
import { table } from '../table';

interface Flags extends JsonFlag {
  timeout: number;
}

interface Summary {
  /** The newest patch of the newest minor. */
  newest: string;
  sources: Update['sources'];
}

function parseSeconds(text: string): number {
  const seconds = Number(text.replace(/s$/, ''));
  if (seconds > 0 && seconds <= 3600) return seconds;
  throw new InvalidArgumentError('Give a number of seconds, at most 3600.');
}

function describe({ newest, sources }: Summary): string {
  const rows = sources.map(({ title, asOf, problem }) => [
    title,
    `as of ${asOf}`,
    problem ? paint('yellow', `not updated: ${problem}`) : paint('green', 'updated'),
  ]);
  return `${table(rows)}\n\nThe newest Kubernetes in the catalog is ${newest}.`;
}

async function update(flags: Flags): Promise<void> {
  const { catalog, sources } = await updateCatalog(Math.ceil(flags.timeout * 1000));
  const newest = releaseOf(catalog, minorsOf(catalog).at(-1) ?? '').patch;
  report(flags, { newest, sources }, describe);
  if (sources.some(({ problem }) => problem)) process.exitCode = 1;
}

export function define(command: Command): void {
  command
    .description('keep the facts about releases and providers current')
    .command('update')
    .description('ask the sources, and store what they add in REFIT_HOME')
    .option('--timeout <seconds>', 'how long to wait for the sources', parseSeconds, 30)
    .addOption(jsonOption())
    .action(update);
}
