import {
  changesTo,
  daysBefore,
  daysBetween,
  headOf,
  parentOf,
  riseSince,
  type Commit,
  type Rise,
} from './history';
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
/** The steps of one upgrade can merge this far apart. */
const DAYS_OF_UPGRADE = 45;

/** By how much a list's newest minor has risen. In a map on one line, only the first key is found. */
function riseOfList(list: List, rise: Rise): number | undefined {
  const newestFirst = list.members.toSorted((a, b) => b.minor - a.minor);
  return newestFirst.map(rise).find((risen) => risen !== undefined);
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
  const rise = riseOfList(leader, recent) === 0 ? recent : await riseSince(dir, head, pins);
  return (pin) => (rise(pin) === shift ? 'unknown' : shift);
}

interface PastSlide {
  shift: number;
  /** The commit that slid the list, or the head if that is not committed. */
  slid: Commit;
  /** The oldest commit seen in which the list had its previous value. */
  written: Commit;
}

async function findSlide(dir: string, list: List, head: Commit): Promise<PastSlide | undefined> {
  let slid = head;
  let found: PastSlide | undefined;
  for (const commit of await changesTo(dir, list.members[0]?.path ?? '')) {
    const shift = riseOfList(list, await riseSince(dir, commit, list.members)) ?? -1;
    if (shift === 0 && !found) slid = commit;
    else if (shift > 0 && shift === (found?.shift ?? shift))
      found = { shift, slid, written: commit };
    else break;
    if (found && daysBetween(commit, slid) > DAYS_OF_UPGRADE) break;
  }
  return found;
}

/** The window has slid. History shows by how much, and which pins have not followed. */
async function afterSlide(
  dir: string,
  pins: Pin[],
  [list, ...others]: List[],
  head: Commit,
): Promise<Progress | undefined> {
  const slide = list && (await findSlide(dir, list, head));
  if (!list || !slide) return undefined;
  const earlier = await daysBefore(dir, slide.slid, DAYS_OF_UPGRADE);
  const rise = await riseSince(
    dir,
    earlier.time > slide.written.time ? earlier : slide.written,
    pins,
  );
  if (others.some((other) => riseOfList(other, rise) === 0)) return undefined;
  // A pin may have been lowered shortly before, so that the longer view shows no rise.
  const recent = await riseSince(dir, slide.slid === head ? head : parentOf(slide.slid), pins);
  // A window that has only grown takes along just the pins that were at its top.
  const hasGrown = list.members.some((member) => rise(member) === 0);
  return (pin) => {
    const risen = recent(pin) === slide.shift ? slide.shift : rise(pin);
    if (risen !== 0) return risen === slide.shift ? 0 : 'unknown';
    return hasGrown && pin.minor < newestOf(list) - slide.shift ? 0 : slide.shift;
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
  const isLagging = arrived.length < lists.length;
  const uncommitted = head && (await riseSince(dir, head, judgement.pins));
  const oldest = Math.min(...spanOf(leader));
  return (pin) => {
    // Outside git, only a list that lags shows that this is not the same run over again.
    const isUntouched = uncommitted ? uncommitted(pin) === 0 : isLagging;
    return isUntouched && pin.minor < oldest && pin.subject !== 'module'
      ? oldest - pin.minor
      : 'unknown';
  };
}
