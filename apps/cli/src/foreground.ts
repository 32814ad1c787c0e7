import { stripVTControlCharacters } from 'node:util';
import { printable, RefitError, type CommandResult } from '@refit/model';
import { indent, paint } from './output';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const SHOWN_OUTPUT_LINES = 30;

/** Commands run in process groups of their own, so Ctrl-C has to be passed on. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  const reason = new RefitError('Interrupted.', 'Run the same command again to finish.');
  for (const name of STOP_SIGNALS) process.once(name, () => controller.abort(reason));
  return controller.signal;
}

/** Shows each command as it starts and, under `--verbose`, its output. */
export function progress(verbose = false): (text: string) => void {
  return (text) => {
    const shown = verbose || (process.stderr.isTTY && text.startsWith('$ '));
    if (shown) process.stderr.write(printable(stripVTControlCharacters(text)));
  };
}

export function describeCommand({ ok, command, output, remedy }: CommandResult): string {
  if (ok) return `${paint('green', '✓')} ${printable(command)}`;
  const tail = output.trimEnd().split('\n').slice(-SHOWN_OUTPUT_LINES).join('\n');
  const lines = [paint('red', `✗ ${command}`), indent(printable(tail), 2)];
  return [...lines, ...(remedy ? [paint('yellow', remedy)] : [])].join('\n');
}
