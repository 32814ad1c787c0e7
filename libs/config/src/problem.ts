import { closest, distance } from 'fastest-levenshtein';

/** Keys and indexes from the top of the file down to a value. */
export type KeyPath = (string | number)[];

/** A fault in the configuration, before its line is known. */
export class Problem extends Error {
  constructor(
    readonly at: KeyPath,
    message: string,
    readonly remedy: string,
  ) {
    super(message);
  }
}

/** Suggests the choice that `word` may be a slip for, or else lists them all. */
export function suggest(word: string, choices: readonly string[]): string {
  const near = closest(word.toLowerCase(), choices);
  const isSlip = distance(word.toLowerCase(), near) <= Math.max(2, Math.ceil(word.length / 3));
  return isSlip ? `Did you mean "${near}"?` : `Use one of: ${choices.join(', ')}.`;
}
