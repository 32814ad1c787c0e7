import type { CommandResult } from '@refit/model';
import { changedBetween, checkpoint } from './checkpoint';

/**
 * Runs a generator twice and names the files that came out differently, since a project's CI
 * would find them dirty. `commands` are those of the last run.
 */
export async function runTwice(
  dir: string,
  run: () => Promise<CommandResult[]>,
): Promise<{ commands: CommandResult[]; unstable: string[] }> {
  const first = await run();
  if (first.length === 0 || first.some(({ ok }) => !ok)) return { commands: first, unstable: [] };
  const between = await checkpoint(dir);
  const commands = await run();
  if (commands.some(({ ok }) => !ok)) return { commands, unstable: [] };
  return { commands, unstable: changedBetween(between, await checkpoint(dir)) };
}
