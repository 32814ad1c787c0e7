import { groupBy, runsOf } from './groups';
import type { Pin } from './judge/verdict';
import { hasPatch, URL_GAP } from './spelling';

/** Pins that are written together as a list, a range, a matrix or the keys of a map. */
export interface List<T extends Pin = Pin> {
  members: T[];
  isInline: boolean;
  /** Its two members stand for every minor between them. */
  isRange: boolean;
}

const RANGE = /^[`*"']*\s*(?:[-–—~]|\.{2,3}|to|through|thru|until)\s*[`*"']*$/i;
/** What stands between two items: punctuation, "and", or the value of a map's entry. */
const BETWEEN_ITEMS = /^(?:[\s,;|/`*"'&]|and|or)+$|^["']?\]?\s*[=:].*[[,\s]["']?$/;
/** Two items can be this many lines apart; three or more, in order, any number. */
const MAX_GAP = 6;
const ADJUSTMENT = /^(?:include|exclude)$/;
/** A place in the window, in the name of a variable or of a file. */
const RUNG = /(?<![a-z])(?:oldest|previous|prev|current|next|latest|newest)(?![a-z])/gi;

/** The distinct minors, oldest first. */
export function minorsOf(pins: Pin[]): number[] {
  return [...new Set(pins.map(({ minor }) => minor))].sort((a, b) => a - b);
}

function textBetween(a: Pin, b: Pin): string {
  return a.lines.text.slice(a.token.end, b.token.start).replace(new RegExp(URL_GAP, 'gi'), ' ');
}

function shapeOf({ subject, token }: Pin): string {
  return `${subject} ${hasPatch(token)} ${token.separator}`;
}

function isNextItem(a: Pin, b: Pin): boolean {
  if (a.line !== b.line) return false;
  const between = textBetween(a, b);
  const repeatsLead = a.before.endsWith(between.replace(/^[\s,"']+/, ''));
  return RANGE.test(between) || BETWEEN_ITEMS.test(between) || repeatsLead;
}

/** Equal for items of one list that stand on lines of their own. */
function columnOf(pin: Pin): string {
  const lead = pin.before.replace(/^[\s-]*/, '').replace(/["']/g, '');
  const place =
    pin.role === 'value' && pin.names.length > 1 ? pin.names.join('/') : lead + pin.names.join();
  const isKey = /^["']?\]?\s*[=:)]/.test(pin.after);
  return `${place} ${isKey} ${shapeOf(pin)} ${pin.provider}`.replace(/[0-9a-f]{12,}|\d+/g, '#');
}

function isInOrder(pins: Pin[]): boolean {
  const steps = pins.slice(1).map((pin, index) => pin.minor - (pins[index]?.minor ?? 0));
  return steps.every((step) => step >= 0) || steps.every((step) => step <= 0);
}

function listsInColumn<T extends Pin>(column: T[]): T[][] {
  const runs = runsOf(column, (a, b) => b.line - a.line <= MAX_GAP);
  if (runs.some((run) => minorsOf(run).length > 1)) return runs;
  const minors = minorsOf(column);
  const isUnbroken = Math.max(...minors) - Math.min(...minors) === minors.length - 1;
  return minors.length > 2 && isUnbroken && isInOrder(column) && column[0]?.kind !== 'docs'
    ? [column]
    : [];
}

/** The values of one dimension of a matrix, where some stand under `include` or `exclude`. */
function dimensionsIn<T extends Pin>(pins: T[]): T[][] {
  const values = pins.filter(({ role, names }) => role === 'value' && names.includes('matrix'));
  const dimensions = groupBy(values, (pin) =>
    [shapeOf(pin), ...pin.names.filter((name) => !ADJUSTMENT.test(name))].join('/'),
  );
  return [...dimensions.values()].filter(
    (members) => new Set(members.map(({ names }) => names.join())).size > 1,
  );
}

function listsInFile<T extends Pin>(all: T[]): List<T>[] {
  const dimensions = dimensionsIn(all);
  const pins = all.filter((pin) => !dimensions.some((members) => members.includes(pin)));
  const inline = runsOf(pins, isNextItem).filter((run) => minorsOf(run).length > 1);
  const taken = new Set(inline.flat());
  const columns = groupBy(
    pins.filter((pin) => !taken.has(pin)),
    columnOf,
  );
  const stacked = [...dimensions, ...[...columns.values()].flatMap(listsInColumn)].filter(
    (run) => minorsOf(run).length > 1,
  );
  return [
    ...inline.map((members) => {
      const [a, b] = members;
      return {
        members,
        isInline: true,
        isRange: members.length === 2 && !!a && !!b && RANGE.test(textBetween(a, b)),
      };
    }),
    ...stacked.map((members) => ({ members, isInline: false, isRange: false })),
  ];
}

/** Three variables or files that are named for their places, such as previous, current and next. */
function laddersIn<T extends Pin>(pins: T[]): List<T>[] {
  function nameOf({ path, names }: Pin): string {
    return [path, ...names].join(' ');
  }
  const rungs = pins.filter((pin) => pin.role === 'value' && nameOf(pin).search(RUNG) >= 0);
  return [...groupBy(rungs, (pin) => nameOf(pin).replace(RUNG, '')).values()]
    .filter((members) => {
      const { length } = minorsOf(members);
      return length > 2 && length === new Set(members.map(nameOf)).size;
    })
    .map((members) => ({ members, isInline: false, isRange: false }));
}

/** Scattered values make no list, and neither do links or Go modules. */
export function findLists<T extends Pin>(pins: T[]): List<T>[] {
  const listable = pins.filter(
    ({ subject, role, original }) =>
      !original &&
      subject !== 'module' &&
      subject !== 'doc-link' &&
      role !== 'output' &&
      role !== 'comment',
  );
  const lists = [...groupBy(listable, ({ path }) => path).values()].flatMap(listsInFile);
  const listed = new Set(lists.flatMap(({ members }) => members));
  return [...lists, ...laddersIn(listable.filter((pin) => !listed.has(pin)))];
}

export function newestOf(list: List): number {
  return Math.max(...minorsOf(list.members));
}

/** The minors that a list stands for. */
export function spanOf(list: List): number[] {
  const minors = minorsOf(list.members);
  const [oldest = 0] = minors;
  return list.isRange
    ? Array.from({ length: newestOf(list) - oldest + 1 }, (_, step) => oldest + step)
    : minors;
}

/** The list that carries this one on, as where older versions have a job of their own. */
export function sequelOf(list: List, lists: List[]): List | undefined {
  return lists.find(
    (other) =>
      other.members[0]?.path === list.members[0]?.path && spanOf(other)[0] === newestOf(list) + 1,
  );
}
