import { readFileSync } from 'node:fs';

const TICKS_PER_SECOND = 100;

/** The CPU time of the child processes that have ended, theirs included. Linux only. */
function childCpuSeconds(): number {
  const [user, system] =
    readFileSync('/proc/self/stat', 'utf8').split(') ')[1]?.split(' ').slice(13) ?? [];
  return (Number(user) + Number(system)) / TICKS_PER_SECOND;
}

/** Gives what `work` gives, and how long the processes that it ran took. */
export async function timed<T>(work: () => Promise<T>): Promise<[T, time: string]> {
  const [started, cpu] = [performance.now(), childCpuSeconds()];
  const result = await work();
  const seconds = (performance.now() - started) / 1000;
  return [result, `${seconds.toFixed(1)} s (${(childCpuSeconds() - cpu).toFixed(1)} s of CPU)`];
}

export function list(title: string, entries: Iterable<string>): void {
  const lines = [...entries];
  console.log([`${title}: ${lines.length}`, ...lines].join('\n  '));
}
