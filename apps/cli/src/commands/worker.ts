import { InputError } from '@refit/model';
import type { Entry } from '@refit/worker';
import { Option, type Command } from 'commander';
import { countOption } from '../count-flag';
import { readListFile, type ListLine } from '../list-file';
import { parseDuration } from '../upgrades/flags';
import { interruption } from '../upgrades/interrupt';

interface Flags {
  listen?: string;
  repo?: string[];
  repos?: string;
  concurrency: number;
  cache: number;
  /** In milliseconds. */
  grace: number;
}

function numbered(source: string, patterns: string[] = []): Entry[] {
  return patterns.map((text, index) => ({ text, where: `${source}, pattern ${index + 1}` }));
}

function entryOn({ words: [text, ...more], where }: ListLine): Entry {
  if (more.length === 0) return { text, where };
  throw new InputError(
    `${where}: this line has more than one pattern.`,
    'Give each a line of its own. Quote a path that has spaces.',
  );
}

async function entriesOf({ repo, repos }: Flags): Promise<Entry[]> {
  const lines = repos === undefined ? [] : await readListFile(repos);
  return [
    ...numbered('--repo', repo),
    ...numbered('REFIT_REPOS', process.env.REFIT_REPOS?.match(/[^\s,]+/g) ?? []),
    ...lines.map(entryOn),
  ];
}

export function define(command: Command): void {
  command
    .description('run upgrades as a service, with webhooks and health routes')
    .option('--listen <address>', 'serve /webhook, /healthz, /readyz and /metrics: [HOST:]PORT')
    .option(
      '--repo <pattern>',
      'repositories to serve, such as https://github.com/acme/* (repeatable; also REFIT_REPOS)',
      (pattern: string, patterns: string[] = []) => [...patterns, pattern],
    )
    .option('--repos <file>', 'a file of such patterns, one a line')
    .addOption(countOption('--concurrency <count>', 'activities that run at once', 16))
    .addOption(countOption('--cache <count>', 'workflows that stay in memory', 500, 2))
    .addOption(
      new Option('--grace <duration>', 'how long running work gets to finish after SIGTERM')
        .default(25_000, '25s')
        .argParser(parseDuration),
    )
    .action(async (flags: Flags) => {
      const { parseListen, runWorker, ServedList } = await import('@refit/worker');
      await runWorker({
        served: new ServedList(await entriesOf(flags)),
        listen: flags.listen === undefined ? undefined : parseListen(flags.listen),
        concurrency: flags.concurrency,
        cache: flags.cache,
        graceMs: flags.grace,
        stop: interruption(),
      });
      // A call that Temporal's client is still retrying would throw on the closed connection.
      process.exit();
    });
}
