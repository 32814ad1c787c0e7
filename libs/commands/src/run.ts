import { existsSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { messageOf, type CommandResult } from '@refit/model';
import ms from 'ms';
import { environmentFor, hiddenValues, refuseSecrets } from './environment';
import { startGroup, type ProcessGroup } from './group';
import { createMasker } from './mask';
import { installRemedy, remedyFor } from './remedy';

const KEPT_OUTPUT = 8000;
const SHELL = ['bash', '--noprofile', '--norc', '-e', '-o', 'pipefail', '-c'];

/** The time from SIGINT to SIGKILL. What acts on the world may have state to save. */
const GRACE_MS = { after: 10 * 60_000, other: 10_000 };

export interface CommandOptions {
  cwd: string;
  part: CommandResult['part'];
  env: Record<string, string>;
  /** Names of variables that pass from Refit's environment, and are masked in the output. */
  secrets: string[];
  timeoutMs: number;
  /** Aborting sends SIGINT to the command's process group, and waits for it. */
  signal?: AbortSignal;
  /** Gets the command line, then all of its output as it comes, masked. */
  log?: (text: string) => void;
  /** Lets processes that the command leaves behind run on, and gets the function that ends them. */
  keepRunning?: (end: () => Promise<void>) => void;
}

/** Waits for the group's first process. If it failed, says how. */
async function awaitExit(
  group: ProcessGroup,
  { part, signal, timeoutMs }: CommandOptions,
): Promise<string | undefined> {
  let stopped: string | undefined;
  let killer: NodeJS.Timeout | undefined;
  function stop(reason: string): void {
    if (stopped) return;
    stopped = reason;
    group.signal('SIGINT');
    const grace = part === 'after' ? GRACE_MS.after : GRACE_MS.other;
    killer = setTimeout(() => group.signal('SIGKILL'), grace);
  }
  function interrupt(): void {
    stop('Interrupted.');
  }
  const timer = setTimeout(stop, timeoutMs, `Timed out after ${ms(timeoutMs)}.`);
  signal?.addEventListener('abort', interrupt);
  if (signal?.aborted) interrupt();
  const status = await group.exited;
  signal?.removeEventListener('abort', interrupt);
  clearTimeout(timer);
  clearTimeout(killer);
  if (stopped || status === 0) return stopped;
  return typeof status === 'number' ? `Exit status ${status}.` : `Ended by ${status}.`;
}

/** Runs a string in bash, or an array as it stands. A failure is in the result, never thrown. */
export async function runCommand(
  command: string | string[],
  options: CommandOptions,
): Promise<CommandResult> {
  const { cwd, part, secrets, keepRunning } = options;
  const line = typeof command === 'string' ? command : command.join(' ');
  const argv = typeof command === 'string' ? [...SHELL, command] : command;
  const env = environmentFor(options.env, secrets);
  const masker = createMasker(hiddenValues(secrets));
  let output = '';

  function record(text: string): void {
    if (text) options.log?.(text);
    output = (output + text).slice(-KEPT_OUTPUT);
  }

  function finish(failure?: string, remedy?: string): CommandResult {
    record(masker.flush());
    if (failure) record(`${output === '' || output.endsWith('\n') ? '' : '\n'}${failure}\n`);
    const result = { part, command: line, ok: !failure, output: stripVTControlCharacters(output) };
    const cure = failure && (remedy ?? remedyFor(result.output, env.PATH));
    return cure ? { ...result, remedy: cure } : result;
  }

  options.log?.(`$ ${line}\n`);
  const refusal = refuseSecrets(secrets);
  if (refusal) return finish('Not started.', refusal);
  if (!existsSync(cwd)) return finish('Not started.', `The folder ${cwd} does not exist.`);
  if (options.signal?.aborted) return finish('Interrupted.');

  let group: ProcessGroup;
  try {
    group = await startGroup(argv, { cwd, env }, (text) => record(masker.push(text)));
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    return finish(messageOf(error), missing ? installRemedy(argv[0] ?? '') : undefined);
  }
  const failure = await awaitExit(group, options);
  keepRunning?.(group.end);
  await (keepRunning ? group.drain() : group.end());
  return finish(failure);
}

/** Names the folder in a result's command, unless that is the project's root. */
export function ranIn(folder: string, result: CommandResult): CommandResult {
  return folder === '.' ? result : { ...result, command: `${result.command} (in ${folder})` };
}
