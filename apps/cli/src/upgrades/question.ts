import { createInterface } from 'node:readline/promises';

export function canAsk(): boolean {
  return process.stdin.isTTY === true && process.stdout.isTTY === true;
}

/** The first letter of the answer, in lower case. Empty at the end of input, or once aborted. */
export async function ask(question: string, signal?: AbortSignal): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // While it reads, the terminal sends Ctrl-C here rather than to the process.
  terminal.on('SIGINT', () => {
    terminal.close();
    process.kill(process.pid, 'SIGINT');
  });
  const closed = new Promise<string>((resolve) => terminal.on('close', () => resolve('')));
  try {
    const answer = await Promise.race([
      terminal.question(question, { signal }).catch(() => ''),
      closed,
    ]);
    return answer.trim().charAt(0).toLowerCase();
  } finally {
    terminal.close();
  }
}
