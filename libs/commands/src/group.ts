import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, openSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const LEFTOVER_GRACE_MS = 2000;
const DRAIN_MS = 100;

/** A program, and whatever it starts, in a process group of their own. */
export interface ProcessGroup {
  /** The program's exit code, or the name of the signal that ended it. */
  exited: Promise<number | string>;
  signal(name: NodeJS.Signals): void;
  /** Waits for the output written so far, while processes that were left behind run on. */
  drain(): Promise<void>;
  /** Ends whatever is left of the group. */
  end(): Promise<void>;
}

/** A real pipe. Node's own are sockets, on which a script's `> /dev/stderr` fails. */
async function openPipe(): Promise<{ reader: Socket; writer: number }> {
  const dir = await mkdtemp(join(tmpdir(), 'refit-pipe-'));
  try {
    const path = join(dir, 'pipe');
    await promisify(execFile)('mkfifo', [path], { env: { PATH: process.env.PATH } });
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writer = openSync(path, constants.O_WRONLY);
    return { reader: new Socket({ fd, writable: false }).setEncoding('utf8'), writer };
  } finally {
    await rm(dir, { recursive: true });
  }
}

/** Starts `argv`. Its standard output and error reach `onOutput` in the order written. */
export async function startGroup(
  [file = '', ...args]: string[],
  options: { cwd: string; env: Record<string, string> },
  onOutput: (text: string) => void,
): Promise<ProcessGroup> {
  const { reader, writer } = await openPipe();
  const closed = once(reader.on('data', onOutput), 'close');
  const child = spawn(file, args, {
    ...options,
    detached: true,
    stdio: ['ignore', writer, writer],
  });
  closeSync(writer);
  const exited = new Promise<number | string>((resolve) => {
    child.on('exit', (code, name) => resolve(code ?? String(name)));
  });
  await once(child, 'spawn');

  function signal(name: NodeJS.Signals): void {
    try {
      process.kill(-Number(child.pid), name);
    } catch {
      // The group has ended already.
    }
  }

  async function closedWithin(ms: number): Promise<void> {
    await Promise.race([closed, sleep(ms, undefined, { ref: false })]);
  }

  return {
    exited,
    signal,
    drain: () => closedWithin(DRAIN_MS),
    async end() {
      signal('SIGTERM');
      await closedWithin(LEFTOVER_GRACE_MS);
      signal('SIGKILL');
      reader.destroy();
    },
  };
}
