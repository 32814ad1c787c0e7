import { createRequire } from 'node:module';
import type { Move } from '@refit/model';
import { isHcl } from './paths';

interface Hcl2Parser {
  parseToObject(text: string): [unknown, unknown];
}

/** Loading it takes almost half a second, and lifts the limit on stack traces. */
function loadParser(): Hcl2Parser {
  const { stackTraceLimit } = Error;
  const parser = createRequire(import.meta.url)('hcl2-parser') as Hcl2Parser;
  Error.stackTraceLimit = stackTraceLimit;
  return parser;
}

/** Every key and value that a file means, or undefined where it does not parse. */
function meaningOf(text: string): string[] | undefined {
  // The parser predates provider functions, such as `provider::aws::arn_parse`.
  const [parsed] = loadParser().parseToObject(text.replaceAll('::', '__'));
  return parsed ? wordsIn(parsed) : undefined;
}

function wordsIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [String(value)];
  return Array.isArray(value)
    ? value.flatMap(wordsIn)
    : Object.entries(value).flatMap(([key, inner]) => [key, ...wordsIn(inner)]);
}

/**
 * Has a second parser confirm that an edited HCL file means what it did, but for the moves.
 * Other formats, and files that this parser cannot read before the edit either, pass.
 */
export function confirmHcl(path: string, before: string, after: string, moves: Move[]): boolean {
  const old = isHcl(path) ? meaningOf(before) : undefined;
  if (!old) return true;
  const now = meaningOf(after);
  const known = new Set(old);
  function isIntended(word: string): boolean {
    return known.has(word) || moves.some(({ to }) => word.includes(to) || to.includes(word));
  }
  return now !== undefined && now.every(isIntended);
}
