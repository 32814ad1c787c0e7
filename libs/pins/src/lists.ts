import { groupBy, runsOf } from './groups';
import type { Pin } from './judge/verdict';
import { hasPatch } from './spelling';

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

/** The distinct minors, oldest first. */
export function minorsOf(pins: Pin[]): number[] {
  return [...new Set(pins.map(({ minor }) => minor))].sort((a, b) => a - b);
}

function textBetween(a: Pin, b: Pin): string {
  return a.lines.text.slice(a.token.end, b.token.start);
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

function listsInFile<T extends Pin>(pins: T[]): List<T>[] {
  const inline = runsOf(pins, isNextItem).filter((run) => minorsOf(run).length > 1);
  const taken = new Set(inline.flat());
  const columns = groupBy(
    pins.filter((pin) => !taken.has(pin)),
    columnOf,
  );
  const stacked = [...columns.values()]
    .flatMap(listsInColumn)
    .filter((run) => minorsOf(run).length > 1);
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
  return [...groupBy(listable, ({ path }) => path).values()].flatMap(listsInFile);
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
