import { Option, type Command } from 'commander';
import { countOption } from '../count-flag';
import { servedList, type ListFlags } from '../served-list';
import { parseDuration } from '../upgrades/flags';
import { interruption } from '../upgrades/interrupt';

interface Flags extends ListFlags {
  listen?: string;
  concurrency: number;
  cache: number;
  /** In milliseconds. */
  grace: number;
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
      const { parseListen, runWorker } = await import('@refit/worker');
      await runWorker({
        served: await servedList(flags),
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
