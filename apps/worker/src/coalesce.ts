import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Runs a key's `work` at once. All the calls for that key that come while it runs, or in the
 * `gapMs` after, make one more run. `work` must not reject.
 */
export function coalescing(gapMs: number): (key: string, work: () => Promise<void>) => void {
  const askedAgain = new Map<string, boolean>();

  async function drain(key: string, work: () => Promise<void>): Promise<void> {
    do {
      askedAgain.set(key, false);
      await work();
      await sleep(gapMs);
    } while (askedAgain.get(key));
    askedAgain.delete(key);
  }

  return (key, work) => {
    if (askedAgain.has(key)) askedAgain.set(key, true);
    else void drain(key, work);
  };
}
