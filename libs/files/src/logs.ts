import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Target } from '@refit/model';
import { refitHome } from './home';

const LOG_LIMIT_BYTES = 8 * 2 ** 20;

/** Where this machine keeps what a step's commands printed. */
export function logFile({ repo, base }: Target, step: string): string {
  const name = createHash('sha256').update(`${repo.server}/${repo.name}\n${base}`).digest('hex');
  return join(refitHome(), 'logs', name.slice(0, 16), `${step}.log`);
}

/** A full log moves to `.old`, so a step keeps two files at most. */
export function appendToLog(target: Target, step: string, text: string): void {
  const file = logFile(target, step);
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  if (size === undefined) mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  else if (size > LOG_LIMIT_BYTES) renameSync(file, `${file}.old`);
  appendFileSync(file, text);
}
