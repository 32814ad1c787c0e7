import { once } from 'node:events';
import { printable, type Target } from '@refit/model';
import {
  ensureSearchAttributes,
  isOwnQueue,
  queueFor,
  startWatch,
  stopWatch,
  upgradeId,
  withTemporal,
  type Temporal,
} from '@refit/runtime';
import { Option, type Command } from 'commander';
import ms from 'ms';
import { jsonOption, report } from '../output';
import { parseDuration, withWorkflowFlags, type WorkflowFlags } from '../upgrades/flags';
import { interruption } from '../upgrades/interrupt';
import { refuseDetachWithoutAddress, targetOf } from '../upgrades/launch';
import { onServerOf, withOwnWorker } from '../upgrades/own-worker';

type Flags = WorkflowFlags & { every: number; stop?: boolean };

async function watch(temporal: Temporal, target: Target, flags: Flags): Promise<void> {
  const queue = await queueFor(temporal, upgradeId(target), flags.detach === true);
  const searchable = await ensureSearchAttributes(temporal);
  const template = { ...target, pollMs: flags.poll, searchable };
  const schedule = await startWatch(temporal, template, flags.every, queue);
  const until = isOwnQueue(queue) ? 'while this command runs' : 'until `refit watch --stop`';
  report(flags, { schedule, watching: true }, () =>
    printable(
      `Asking the policy of ${target.repo.name} every ${ms(flags.every, { long: true })}, ${until}.\n\`refit status\` shows the upgrades that it starts.`,
    ),
  );
  if (!isOwnQueue(queue)) return;
  const stopped = once(interruption(), 'abort');
  await withOwnWorker(temporal, [queue], onServerOf([target]), () => stopped);
}

export function define(command: Command): void {
  withWorkflowFlags(command)
    .description("start an upgrade whenever the policy's answer changes")
    .argument('[dir|url]', 'the repository', '.')
    .addOption(
      new Option('--every <duration>', 'how often to ask')
        .default(ms('1d'), '1d')
        .argParser(parseDuration),
    )
    .option('--stop', 'remove the schedule')
    .addOption(jsonOption())
    .action(async (place: string, flags: Flags) => {
      refuseDetachWithoutAddress(flags);
      const target = await targetOf(place, flags);
      await withTemporal(async (temporal) => {
        if (!flags.stop) return watch(temporal, target, flags);
        const removed = await stopWatch(temporal, target);
        report(flags, { watching: false }, () =>
          removed ? 'The schedule is removed.' : 'There was no schedule.',
        );
      });
    });
}
