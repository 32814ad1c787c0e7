import { writeAll, type NewContent } from '@refit/files';
import { edited, minorNumber, type Move, type Span, type Unsure } from '@refit/model';
import { offsetsOf, type Anchor } from './anchors';
import { confirmHcl } from './confirm-hcl';
import { groupBy } from './groups';
import { directiveAt } from './judge/directives';
import { Lines } from './lines';
import { isHcl } from './paths';
import { isInside, load, normalize } from './sources';
import { compareVersions, tokenAt } from './spelling';

export interface Applied {
  moved: Move[];
  left: Unsure[];
}

interface Edit extends Span {
  move: Move;
}

const ENDS_IN_ZERO = /(?<![\w."'])1\.\d0(?![\w.])/g;

function standsAt(text: string, offset: number, value: string): boolean {
  const next = text.slice(offset + value.length, offset + value.length + 8);
  return text.startsWith(value, offset) && !/^(?:\.?\d|@sha256)/.test(next);
}

/** Where the move's old value ends, if it stands at `offset`. Its patch may have changed since. */
function endOfOld(text: string, offset: number, move: Move): number | undefined {
  if (standsAt(text, offset, move.from)) return offset + move.from.length;
  const [old, now] = [tokenAt(move.from, 0), tokenAt(text, offset)];
  if (!old || !now || old.text !== move.from || !move.minors) return undefined;
  const isSame =
    now.major === old.major &&
    now.minor === old.minor &&
    now.suffix === old.suffix &&
    !now.digest === !old.digest;
  return isSame ? now.end : undefined;
}

function isMade(text: string, offset: number, move: Move): boolean {
  if (standsAt(text, offset, move.to)) return true;
  const [now, wanted] = [tokenAt(text, offset), tokenAt(move.to, 0)];
  if (!now || now.major !== wanted?.major) return false;
  return move.minors
    ? now.minor >= minorNumber(move.minors.to)
    : compareVersions(now.text, move.to) >= 0;
}

function findEdits(lines: Lines, moves: Move[]): { edits: Edit[]; left: Unsure[] } {
  const edits = new Map<number, Edit>();
  const left: Unsure[] = [];
  for (const move of moves) {
    const offsets = offsetsOf(lines, move.anchor as Anchor).filter(
      (offset) => directiveAt(lines, lines.lineOf(offset)) !== 'ignore',
    );
    const [edit, ...rivals] = offsets.flatMap((start) => {
      const end = endOfOld(lines.text, start, move);
      return end === undefined || edits.has(start) ? [] : [{ start, end, move }];
    });
    const isDone = offsets.some((offset) => isMade(lines.text, offset, move));
    if (edit && rivals.length === 0 && !isDone) edits.set(edit.start, edit);
    else if (edit || !isDone) left.push(leave(move, `${move.from} is no longer where it was`));
  }
  return { edits: [...edits.values()], left };
}

function leave({ path, line, to }: Move, why: string): Unsure {
  return { path, line, reason: `${why}; set it to ${to} by hand` };
}

/** The new text of an edit. As a number, 1.30 would be 1.3, so it gets quotes. */
function replacementIn(text: string, { start, move }: Edit): string {
  const isBare = (move.anchor as Anchor).isNumber && !/["']/.test(text.charAt(start - 1));
  return isBare ? move.to.replace(ENDS_IN_ZERO, '"$&"') : move.to;
}

/** Hops of one pin share an anchor, and each is made on the text that the one before left. */
function roundsOf(moves: Move[]): Move[][] {
  const pins = [...groupBy(moves, ({ anchor }) => JSON.stringify(anchor)).values()];
  const count = Math.max(...pins.map((hops) => hops.length));
  return Array.from({ length: count }, (_, round) => pins.flatMap((hops) => hops[round] ?? []));
}

async function rewrite(
  dir: string,
  path: string,
  moves: Move[],
): Promise<Applied & { after?: string }> {
  const { bytes, problem = 'the file is gone' } = load(dir, path);
  const before = bytes?.toString();
  if (before === undefined || !isInside(dir, path))
    return { moved: [], left: moves.map((move) => leave(move, problem)) };
  const mark = before.startsWith('\uFEFF') ? '\uFEFF' : '';
  const applied: Applied = { moved: [], left: [] };
  let text = before.slice(mark.length);
  for (const round of roundsOf(moves)) {
    const { edits, left } = findEdits(new Lines(text), round);
    text = edited(
      text,
      edits.map((edit) => ({ ...edit, text: replacementIn(text, edit) })),
    );
    applied.moved.push(...edits.map(({ move }) => move));
    applied.left.push(...left);
  }
  if (applied.moved.length === 0) return applied;
  if (isHcl(path) && !(await confirmHcl(normalize(before), normalize(text), applied.moved))) {
    return {
      moved: [],
      left: moves.map((move) => leave(move, 'the edit would change more than the version')),
    };
  }
  return { ...applied, after: mark + text };
}

/**
 * Finds each pin again in today's files and writes its new value: in all files, or in none.
 * A move that is already made is in neither list of the result.
 */
export async function applyMoves(dir: string, moves: Move[]): Promise<Applied> {
  const applied: Applied = { moved: [], left: [] };
  const rewrites: NewContent[] = [];
  for (const [path, own] of groupBy(moves, (move) => move.path)) {
    const { moved, left, after } = await rewrite(dir, path, own);
    applied.moved.push(...moved);
    applied.left.push(...left);
    if (after !== undefined) rewrites.push({ path, after });
  }
  await writeAll(dir, rewrites);
  return applied;
}
