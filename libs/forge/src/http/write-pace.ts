import { BusyError } from '@refit/model';

const GAP_MS = 1000;
const HOUR_MS = 3_600_000;
const WRITES_PER_HOUR = 500;
/** A longer wait is the caller's, so that no activity times out in the queue. */
const LONGEST_QUEUE_MS = 20_000;

/** Spaces one account's writes as GitHub asks: a second apart, and 500 in an hour. */
export class WritePace {
  /** When each of the latest writes went out, or will. */
  private turns: number[] = [];

  /** Books the next turn, and returns the milliseconds until it. */
  book(): number {
    if (process.env.REFIT_THROTTLE === 'off') return 0;
    const now = Date.now();
    const afterLast = (this.turns.at(-1) ?? -Infinity) + GAP_MS;
    const afterHour = (this.turns.at(-WRITES_PER_HOUR) ?? -Infinity) + HOUR_MS;
    const wait = Math.max(afterLast, afterHour, now) - now;
    if (wait > LONGEST_QUEUE_MS) {
      throw new BusyError('Refit is spacing out its writes, as GitHub asks.', wait);
    }
    this.turns = [...this.turns.slice(1 - WRITES_PER_HOUR), now + wait];
    return wait;
  }
}
