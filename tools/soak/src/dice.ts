import { createHash } from 'node:crypto';

/**
 * A number from 0 up to 1 for each question. It depends on the seed and the question alone, so an
 * upgrade meets the same faults whatever runs beside it.
 */
export type Dice = (...question: (string | number)[]) => number;

export function diceOf(seed: number): Dice {
  return (...question) =>
    createHash('sha256')
      .update(JSON.stringify([seed, ...question]))
      .digest()
      .readUInt32BE() /
    2 ** 32;
}

export function pick<T>(items: readonly T[], roll: number): T {
  return items[Math.floor(roll * items.length)] as T;
}
