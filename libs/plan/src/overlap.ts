import type { Config } from '@refit/config';
import { compareMinors, type Move } from '@refit/model';

type Item = Move & Required<Pick<Move, 'minors'>>;

function isItem(move: Move): move is Item {
  return move.minors !== undefined;
}

/** Whether `next` carries on a list of consecutive minors, on the same line or the next. */
function continues(list: Move[], next: Move): boolean {
  const [before, last] = [list.at(-2), list.at(-1)];
  if (!last?.minors || !next.minors || last.path !== next.path) return false;
  return (
    [0, 1].includes(next.line - last.line) &&
    Math.abs(compareMinors(next.minors.from, last.minors.from)) === 1 &&
    before?.minors?.from !== next.minors.from
  );
}

function groupLists(moves: Move[]): Move[][] {
  const lists: Move[][] = [];
  for (const move of moves) {
    const open = lists.at(-1);
    if (open && continues(open, move)) open.push(move);
    else lists.push([move]);
  }
  return lists;
}

function resize(first: Item, from: string[], to: string[], reason: string): Move {
  return { ...first, from: from.join(', '), to: to.join(', '), items: { from, to }, reason };
}

/** A list's slide as two moves: one that adds the new items, and one that drops the old. */
function splitSlide(list: Move[]): [Move, Move] | undefined {
  const [first, second] = list.filter(isItem);
  if (!first || !second) return undefined;
  const before = list.map(({ from }) => from);
  const after = list.map(({ to }) => to);
  const minors = list.map((move) => move.minors?.from);
  const survivors = list.filter((move) => minors.includes(move.minors?.to));
  if (!survivors.every(({ to }) => before.includes(to))) return undefined;
  const ascends = compareMinors(first.minors.from, second.minors.from) < 0;
  const both = [...new Set(ascends ? [...before, ...after] : [...after, ...before])];
  return [
    resize(first, before, both, 'the new version joins the list first'),
    resize(first, both, after, 'the oldest version leaves the list last'),
  ];
}

/**
 * Where one step `retires` another, the other only adds to its lists, and this one takes the
 * oldest items out. Changes `byStep`, and gives a note for each pair that has no such list.
 */
export function addBeforeRemoving(byStep: Map<string, Move[]>, config: Config): string[] {
  const notes: string[] = [];
  for (const [id, { retires }] of config.steps) {
    if (!retires || !byStep.has(retires)) continue;
    const early: Move[] = [];
    const late: Move[] = [];
    for (const list of groupLists(byStep.get(retires) ?? [])) {
      const split = splitSlide(list);
      early.push(...(split ? [split[0]] : list));
      late.push(...(split ? [split[1]] : []));
    }
    byStep.set(retires, early).set(id, [...(byStep.get(id) ?? []), ...late]);
    if (late.length === 0) {
      notes.push(`${retires} has no plain list of versions, so ${id} has nothing to remove.`);
    }
  }
  return notes;
}
