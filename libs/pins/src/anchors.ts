import { groupBy } from './groups';
import { indentOf, MAX_LINE, type Lines } from './lines';
import { URL_GAP } from './spelling';

/** Finds a version again by the words around it, whatever has become of lines and numbers. */
export interface Anchor {
  /** The less indented line above, and the text before it on its own line, without numbers. */
  lead: string;
  /** It is number `nth` of `of` with that lead. */
  nth: number;
  of: number;
  /** An item of a list is known by its position alone, since its neighbour takes its value. */
  listed?: boolean;
  /** The format reads it as a number unless it is in quotes. */
  isNumber?: boolean;
}

const NUMBER = new RegExp(String.raw`${URL_GAP}|v?\d+(?:\.\d+)*`, 'gi');
const LEAD_LENGTH = 60;
const indexes = new WeakMap<Lines, Map<string, number[]>>();

function mask(text: string): string {
  return text
    .slice(-600)
    .replace(/(?<![a-uw-z])\d[\w.+@:-]*/gi, '#')
    .replace(/[\s"']+/g, '')
    .slice(-LEAD_LENGTH);
}

function indexOf(lines: Lines): Map<string, number[]> {
  const known = indexes.get(lines);
  if (known) return known;
  const numbers: { lead: string; offset: number }[] = [];
  const parents: string[] = [];
  lines.all.forEach((text, row) => {
    if (text.trim() === '' || text.length > MAX_LINE) return;
    while (parents.length > 0 && indentOf(parents.at(-1) ?? '') >= indentOf(text)) parents.pop();
    let parent: string | undefined;
    for (const { index } of text.matchAll(NUMBER)) {
      parent ??= mask(parents.at(-1) ?? '');
      const lead = `${parent} ${mask(text.slice(0, index))}`;
      numbers.push({ lead, offset: lines.startOf(row + 1) + index });
    }
    parents.push(text);
  });
  const groups = [...groupBy(numbers, ({ lead }) => lead)];
  const index = new Map(groups.map(([lead, found]) => [lead, found.map(({ offset }) => offset)]));
  indexes.set(lines, index);
  return index;
}

export function anchorAt(lines: Lines, offset: number): Anchor {
  for (const [lead, offsets] of indexOf(lines)) {
    if (offsets.includes(offset)) return { lead, nth: offsets.indexOf(offset), of: offsets.length };
  }
  return { lead: '', nth: 0, of: 0 };
}

/** Where an anchor can be now: one offset if its lead is as frequent as before, else all. */
export function offsetsOf(lines: Lines, anchor: Anchor): number[] {
  const offsets = indexOf(lines).get(anchor.lead) ?? [];
  if (offsets.length === anchor.of) return offsets.slice(anchor.nth, anchor.nth + 1);
  return anchor.listed ? [] : offsets;
}
