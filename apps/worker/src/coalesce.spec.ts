import { jest } from '@jest/globals';
import { setTimeout as sleep } from 'node:timers/promises';
import { coalescing } from './coalesce';

test('a burst makes one run at once and one after it, and other keys do not wait', async () => {
  const coalesce = coalescing(0);
  const [burst, other] = [jest.fn(async () => undefined), jest.fn(async () => undefined)];
  for (let call = 0; call < 50; call += 1) coalesce('a', burst);
  coalesce('b', other);
  expect([burst.mock.calls.length, other.mock.calls.length]).toEqual([1, 1]);
  for (let turn = 0; turn < 10; turn += 1) await sleep(1);
  expect([burst.mock.calls.length, other.mock.calls.length]).toEqual([2, 1]);
});
