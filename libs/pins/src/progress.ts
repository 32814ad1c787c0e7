import type { Judgement } from './judge';
import type { Pin } from './judge/verdict';
import { newestOf } from './lists';
import { declaredLists, leadingList } from './window';

/** How far the single pins of a repository with a window still have to go. */
export interface Progress {
  shiftOf(pin: Pin): number | 'unknown';
}

export function progressOf(judgement: Judgement, to: number): Progress | undefined {
  const leader = leadingList(declaredLists(judgement));
  return leader && { shiftOf: () => Math.max(0, to - newestOf(leader)) };
}
