import { contains, edited, type Edit, type Span } from '@refit/model';
import { LineCounter } from 'yaml';
import type { Markup } from './markup';

const BOM = '\uFEFF';

/** A file's text, addressed by offset. */
export class Source {
  /** Set for a template. */
  markup?: Markup;
  private readonly lines = new LineCounter();

  constructor(
    readonly path: string,
    readonly text: string,
  ) {}

  /** Counted from 1. */
  lineAt(offset: number): number {
    if (this.lines.lineStarts.length === 0) {
      this.lines.addNewLine(0);
      for (const { index } of this.text.matchAll(/\n/g)) this.lines.addNewLine(index + 1);
    }
    return this.lines.linePos(offset).line;
  }

  lineStart(offset: number): number {
    const start = offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1;
    return start === 0 && this.text.startsWith(BOM) ? 1 : start;
  }

  /** Where the line's content ends, before any carriage return. */
  lineEnd(offset: number): number {
    const newline = this.text.indexOf('\n', offset);
    if (newline < 0) return this.text.length;
    return this.text[newline - 1] === '\r' ? newline - 1 : newline;
  }

  column(offset: number): number {
    return offset - this.lineStart(offset);
  }

  startsLine(offset: number): boolean {
    let before = offset;
    while (this.text[before - 1] === ' ' || this.text[before - 1] === '\t') before -= 1;
    return before === 0 || this.text[before - 1] === '\n' || this.text[before - 1] === BOM;
  }

  /** Gives `text` the line ends that the file has around `offset`. */
  withLineEnds(text: string, offset: number): string {
    const next = this.text.indexOf('\n', offset);
    const newline = next < 0 ? this.text.lastIndexOf('\n') : next;
    return text.replace(/\r?\n/g, this.text[newline - 1] === '\r' ? '\r\n' : '\n');
  }
}

export interface Position {
  source: Source;
  start: number;
}

/** An edit, and the file that it is for. */
export interface Splice extends Edit {
  source: Source;
}

/** No safe conversion exists. The message says what a person must decide. */
export class NeedsPerson extends Error {
  constructor(
    readonly at: Position,
    reason: string,
  ) {
    super(reason);
  }
}

/** Sorts splices, and keeps one of each: a node that aliases share is converted once per alias. */
export function inOrder<T extends Splice>(splices: T[]): T[] {
  const distinct = new Map(splices.map((one) => [`${one.start} ${one.end} ${one.text}`, one]));
  return [...distinct.values()].sort((a, b) => a.start - b.start || a.end - b.end);
}

/** The text of a range of `source`, after `splices`, which must lie in it and not overlap. */
export function spliced(
  source: Source,
  splices: Splice[],
  range: Span = { start: 0, end: source.text.length },
): string {
  function refuse({ start }: Edit): never {
    const reason = 'Two conversions need different changes here. Make them by hand.';
    throw new NeedsPerson({ source, start }, reason);
  }
  const edits = inOrder(splices).map((splice) => {
    if (!contains(range, splice)) refuse(splice);
    return { ...splice, text: source.withLineEnds(splice.text, splice.start) };
  });
  return edited(source.text, edits, range, refuse);
}
