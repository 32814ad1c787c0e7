import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseEnv } from 'node:util';
import type { Catalog } from '@refit/catalog';
import { ranIn, runCommand, type CommandOptions } from '@refit/commands';
import type { CommandResult, Step } from '@refit/model';

const FIRST_BACKOFF_MS = 1000;
const LONGEST_BACKOFF_MS = 30_000;

type Part = CommandResult['part'];
type Command = string | string[];

export interface Context {
  /** The work tree. */
  dir: string;
  catalog: Catalog;
  signal?: AbortSignal;
  log?: (text: string) => void;
  /** Set where a person may be editing the tree: then Refit never puts a file back as it was. */
  shared?: boolean;
}

interface Options {
  /** From the work tree. */
  cwd?: string;
  env?: Record<string, string>;
  retries?: number;
  log?: (text: string) => void;
  /** May add a remedy to a failure, which is then not tried again. */
  explain?: (result: CommandResult) => CommandResult;
}

/** Ends a step at its first failed command. */
export class CommandFailed extends Error {
  constructor(readonly result: CommandResult) {
    super(`${result.command} failed:\n${result.output.trim()}`);
  }
}

/** Runs one step's commands, with its variables, secrets and limits, and keeps their results. */
export class Shell {
  readonly results: CommandResult[] = [];
  private readonly leftovers: (() => Promise<void>)[] = [];

  constructor(
    readonly step: Step,
    readonly context: Context,
    /** A folder outside the tree that lasts as long as the step. */
    readonly scratch: string,
  ) {}

  /** Runs a command, again if it fails and `retries` allow. The result is not kept. */
  async attempt(part: Part, command: Command, options: Options = {}): Promise<CommandResult> {
    const { signal } = this.context;
    for (let tries = 0; ; tries++) {
      const ran = await runCommand(command, await this.optionsFor(part, options));
      const result = options.explain?.(ran) ?? ran;
      if (result.ok || result.remedy || signal?.aborted || tries >= (options.retries ?? 0)) {
        return options.cwd === this.scratch ? result : ranIn(options.cwd ?? '.', result);
      }
      const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** tries, LONGEST_BACKOFF_MS);
      await sleep(backoff, undefined, { signal });
    }
  }

  /** Keeps results, and throws `CommandFailed` if one is a failure. */
  keep(...results: CommandResult[]): void {
    this.results.push(...results);
    const failure = results.find(({ ok }) => !ok);
    if (failure) throw new CommandFailed(failure);
  }

  async run(part: Part, command: Command, options?: Options): Promise<void> {
    this.keep(await this.attempt(part, command, options));
  }

  /** Like `run`, for a command that is worth reporting only if it fails. */
  async check(part: Part, command: Command, options?: Options): Promise<void> {
    const result = await this.attempt(part, command, options);
    if (!result.ok) this.keep(result);
  }

  /** What a program prints. That is neither masked nor logged, so it must not be shown. */
  async capture(part: Part, argv: string[], options: Options = {}): Promise<string> {
    const file = join(this.scratch, 'captured');
    const redirected = ['bash', '-c', '"${@:2}" > "$1"', 'bash', file, ...argv];
    const result = await this.attempt(part, redirected, { ...options, log: () => undefined });
    if (!result.ok) {
      this.keep({
        ...result,
        command: result.command.replace(redirected.join(' '), argv.join(' ')),
      });
    }
    return readFile(file, 'utf8');
  }

  /** Like `capture`, for JSON. */
  async query<T>(part: Part, argv: string[], options?: Options): Promise<T> {
    return JSON.parse(await this.capture(part, argv, options)) as T;
  }

  /** Runs `work` until a command fails. The failure is in `results`. */
  async untilFailure(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof CommandFailed)) throw error;
    }
  }

  async endLeftovers(): Promise<void> {
    await Promise.all(this.leftovers.splice(0).map((end) => end()));
  }

  private async optionsFor(part: Part, options: Options): Promise<CommandOptions> {
    const { step, context, scratch } = this;
    const handed = join(scratch, 'env');
    await writeFile(handed, '', { flag: 'a' });
    const variables = parseEnv(await readFile(handed, 'utf8')) as Record<string, string>;
    return {
      cwd: resolve(context.dir, options.cwd ?? '.'),
      part,
      env: { ...step.env, ...variables, REFIT_ENV: handed, REFIT_TMP: scratch, ...options.env },
      secrets: step.secrets,
      timeoutMs: step.timeoutMs,
      signal: part === 'teardown' ? undefined : context.signal,
      log: options.log ?? context.log,
      keepRunning: part === 'setup' ? (end) => this.leftovers.push(end) : undefined,
    };
  }
}

/** Lends a temporary folder to `work`. */
export async function withScratch<T>(work: (scratch: string) => Promise<T>): Promise<T> {
  const scratch = await mkdtemp(join(tmpdir(), 'refit-step-'));
  try {
    return await work(scratch);
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function withShell<T>(
  step: Step,
  context: Context,
  work: (shell: Shell) => Promise<T>,
): Promise<T> {
  return withScratch((scratch) => work(new Shell(step, context, scratch)));
}
