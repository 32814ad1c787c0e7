import { InputError } from '@refit/model';

const MAX_ITEMS = 500;
const MAX_DEPTH = 16;
const MAX_LINE = 2000;
const MAX_MARKS = 400;

const MARKER = String.raw`(?:[-*+]|\d+[.)])[ \t]`;
const ITEM = new RegExp(String.raw`^([ \t>]*)${MARKER}`);
const STACKED_MARKERS = new RegExp(String.raw`^(?:[ \t]*(?:>|${MARKER})){${MAX_DEPTH + 1}}`);
const INLINE_MARK = /[*_~[\]]/g;

/** Refuses, before parsing, the shapes on which a Markdown parser's time grows out of bounds. */
export function refuseExtremes(lines: string[], path: string): void {
  let items = 0;
  let marks = 0;
  for (const [index, line] of lines.entries()) {
    function refuse(problem: string, remedy: string): never {
      throw new InputError(`${path}:${index + 1}: ${problem}.`, remedy);
    }
    const margin = ITEM.exec(line)?.[1];
    if (margin !== undefined) items++;
    if (margin !== undefined || !line.trim()) marks = 0;
    marks += line.match(INLINE_MARK)?.length ?? 0;

    if (line.length > MAX_LINE) refuse(`the line has over ${MAX_LINE} characters`, 'Break it up.');
    if (marks > MAX_MARKS) {
      refuse(`the paragraph has over ${MAX_MARKS} of the marks * _ ~ [ ]`, 'Break it up.');
    }
    if (STACKED_MARKERS.test(line) || (margin?.length ?? 0) > MAX_DEPTH * 4) {
      refuse('the list is nested too deeply', 'Flatten it.');
    }
    if (items > MAX_ITEMS) {
      refuse(`there are over ${MAX_ITEMS} items`, 'Copy the checklist into a file of its own.');
    }
  }
}
