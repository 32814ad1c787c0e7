import { jest } from '@jest/globals';
import { BusyError } from '@refit/model';
import { Quota } from './quota';
import { WritePace } from './write-pace';

beforeEach(() => jest.useFakeTimers({ now: Date.parse('2026-01-01T00:00:00Z') }));
afterEach(() => jest.useRealTimers());

function secondsToWait(action) {
  try {
    action();
    return 0;
  } catch (error) {
    expect(error).toBeInstanceOf(BusyError);
    return error.retryAfterMs / 1000;
  }
}

describe('Quota', () => {
  const serverNow = { date: 'Thu, 01 Jan 2026 05:00:00 GMT' };
  const reset = `${Date.parse('2026-01-01T05:02:00Z') / 1000}`;

  it.each([
    ['retry-after', 403, { 'retry-after': '30' }, '', 30],
    [
      'retry-after as a date',
      429,
      { ...serverNow, 'retry-after': 'Thu, 01 Jan 2026 05:00:45 GMT' },
      '',
      45,
    ],
    [
      "the reset, by the server's clock",
      403,
      { ...serverNow, 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset },
      '',
      120,
    ],
    ['a secondary limit with no header', 403, {}, 'You have exceeded a secondary rate limit', 60],
    ['content made too quickly', 422, {}, 'was submitted too quickly', 60],
    ['an hour at most', 429, { 'retry-after': '999999' }, '', 3600],
    [
      'nothing after a missing permission',
      403,
      { 'x-ratelimit-remaining': '4000' },
      'Not accessible',
      0,
    ],
  ])('waits for %s', (_, status, headers, body, seconds) => {
    const quota = new Quota('example.com');
    expect(secondsToWait(() => quota.record(status, new Headers(headers), body))).toBe(seconds);
    expect(secondsToWait(() => quota.admit(true))).toBe(seconds);
    jest.advanceTimersByTime(seconds * 1000);
    expect(secondsToWait(() => quota.admit(false))).toBe(0);
  });

  it('doubles its wait while limits follow one another, but not for replies already under way', () => {
    const quota = new Quota('example.com');
    const limited = () => secondsToWait(() => quota.record(429, new Headers(), ''));
    expect([limited(), limited()]).toEqual([60, 60]);
    jest.advanceTimersByTime(60_000);
    expect(limited()).toBe(120);
    jest.advanceTimersByTime(120_000);
    quota.record(200, new Headers(), '');
    expect(limited()).toBe(60);
  });
});

describe('WritePace', () => {
  it('puts a second between writes, and hands a long wait to the caller', () => {
    const pace = new WritePace();
    const waits = Array.from({ length: 21 }, () => pace.book());
    expect(waits.slice(0, 3)).toEqual([0, 1000, 2000]);
    expect(secondsToWait(() => pace.book())).toBe(21);
  });

  it('allows 500 writes in an hour', () => {
    const pace = new WritePace();
    for (let count = 0; count < 500; count += 1) jest.advanceTimersByTime(pace.book() + 2000);
    expect(secondsToWait(() => pace.book())).toBe(2600);
  });

  it('is turned off by REFIT_THROTTLE=off', () => {
    process.env.REFIT_THROTTLE = 'off';
    const pace = new WritePace();
    expect([pace.book(), pace.book()]).toEqual([0, 0]);
    delete process.env.REFIT_THROTTLE;
  });
});
