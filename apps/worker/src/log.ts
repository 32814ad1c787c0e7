import { messageOf } from '@refit/model';
import { DefaultLogger, type LogEntry, type Logger } from '@temporalio/worker';

/** Temporal's handle on an activity, with which anyone could complete it. */
const WITHHELD = 'taskToken';

/** An error shows its message alone, and other objects not at all: they can hold credentials. */
function fieldsOf(meta: LogEntry['meta'] = {}): Record<string, unknown> {
  const fields = Object.entries(meta).flatMap(([name, value]: [string, unknown]) => {
    if (value instanceof Error || name === 'error') return [[name, messageOf(value)]];
    const isPlain = ['string', 'number', 'boolean'].includes(typeof value);
    return isPlain && name !== WITHHELD ? [[name, value]] : [];
  });
  return Object.fromEntries(fields) as Record<string, unknown>;
}

function print({ level, message, meta, timestampNanos }: LogEntry): void {
  const time = new Date(Number(timestampNanos / 1_000_000n)).toISOString();
  console.log(JSON.stringify({ time, level: level.toLowerCase(), message, ...fieldsOf(meta) }));
}

/** One JSON object a line on standard output, for Temporal's messages and Refit's. */
export function jsonLogger(): Logger {
  return new DefaultLogger(process.env.REFIT_DEBUG ? 'DEBUG' : 'INFO', print);
}
