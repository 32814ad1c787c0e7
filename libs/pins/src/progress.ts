import { changesTo, daysBefore, headOf, riseSince, type Commit } from './history';
import type { Judgement } from './judge';
import type { Pin } from './judge/verdict';
import { newestOf, spanOf, type List } from './lists';
import { declaredLists, leadingList } from './window';

/**
 * How many minors a single pin still has to go. In a window its value alone does not tell:
 * a pin on 1.31 may be waiting for 1.32, or have come from 1.30.
 */
export type Progress = (pin: Pin) => number | 'unknown';

/** A pin that rose this shortly before the window may be part of the same upgrade. */
const DAYS_AHEAD = 14;

/** A list's first item stands for it, since its anchor is the steadiest. */
function firstsOf(lists: List[]): Pin[] {
  return lists.flatMap(({ members }) => members.slice(0, 1));
}

/** No list has slid yet. A pin that has just risen by the same shift may have gone first. */
async function beforeSlide(
  dir: string,
  pins: Pin[],
  leader: List,
  shift: number,
): Promise<Progress> {
  const head = await headOf(dir);
  if (!head) return () => shift;
  const recent = await riseSince(dir, await daysBefore(dir, head, DAYS_AHEAD), pins);
  const isSettled = firstsOf([leader]).every((first) => recent(first) === 0);
  const rise = isSettled ? recent : await riseSince(dir, head, pins);
  return (pin) => (rise(pin) === shift ? 'unknown' : shift);
}

/** The commits of a list's file in which it had its previous value, newest first. */
async function findSlide(
  dir: string,
  first: Pin,
  head: Commit,
): Promise<{ shift: number; slid: Commit; written: Commit } | undefined> {
  let slid = head;
  let found: { shift: number; slid: Commit; written: Commit } | undefined;
  for (const commit of await changesTo(dir, first.path)) {
    const rise = (await riseSince(dir, commit, [first]))(first);
    if (rise === 0 && !found) slid = commit;
    else if (rise && rise > 0 && rise === (found?.shift ?? rise))
      found = { shift: rise, slid, written: commit };
    else break;
    if (found && commit.time < slid.time - DAYS_AHEAD * 24 * 60 * 60) break;
  }
  return found;
}

/** The window has slid. History shows by how much, and which pins have not followed. */
async function afterSlide(
  dir: string,
  pins: Pin[],
  arrived: List[],
  head: Commit,
): Promise<Progress | undefined> {
  const [first, ...others] = firstsOf(arrived);
  const slide = first && (await findSlide(dir, first, head));
  if (!slide) return undefined;
  const earlier = await daysBefore(dir, slide.slid, DAYS_AHEAD);
  const rise = await riseSince(
    dir,
    earlier.time > slide.written.time ? earlier : slide.written,
    pins,
  );
  if (others.some((other) => rise(other) === 0)) return undefined;
  return (pin) => {
    const risen = rise(pin);
    if (risen === 0) return slide.shift;
    return risen === slide.shift ? 0 : 'unknown';
  };
}

/** Undefined where no window is declared. */
export async function progressOf(
  dir: string,
  judgement: Judgement,
  to: number,
): Promise<Progress | undefined> {
  const lists = declaredLists(judgement);
  const leader = leadingList(lists);
  if (!leader) return undefined;
  const shift = to - newestOf(leader);
  if (shift < 0) return () => 0;
  if (shift > 0) return beforeSlide(dir, judgement.pins, leader, shift);

  const head = await headOf(dir);
  const arrived = lists.filter((list) => newestOf(list) === to);
  const known = head && (await afterSlide(dir, judgement.pins, arrived, head));
  if (known) return known;
  // Outside git, only a list that lags shows that this is not the same run over again.
  const isUnfinished = head !== undefined || arrived.length < lists.length;
  const oldest = Math.min(...spanOf(leader));
  return (pin) =>
    isUnfinished && pin.minor < oldest && pin.subject !== 'module' ? oldest - pin.minor : 'unknown';
}
