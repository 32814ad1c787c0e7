import { indentOf, MAX_LINE, type Lines } from '../lines';
import type { Context, Setting } from './reader';

const REACH = 300;
const MAX_USES = 20;

/** The items before this one in a list, or in a Bash map, on the same line. */
const EARLIER_ITEMS = /(?<![\w.])v?\d+\.\d+[\w.+@:*-]*(?:["']?\]=(?:"[^"]*"|\S*))?/g;
const NAME_AND_GAP = /(-{0,2}[a-z_][\w./@-]*)(\W*)$/i;
/** Spaces, and what is left of a list or a range once its earlier items are taken out. */
const SPOKEN_GAP = /^ [ ,/–—-]*$/;
/** A type between a name and its value, as in `version: string = `. */
const TYPE = /:? +(?:string|str|&str)(?= *=)/;
const CONTROL = /^(?:if|ifn?eq|elif|else|for|while)$/;
const COMMENT = /(?:^|\s)(?:#|\/\/)(?![!{])|^\s*(?:\/\*|<!--|\{\{-? *\/\*)/;

export function isInComment(before: string): boolean {
  return COMMENT.test(before.replace(/"[^"]*"|'[^']*'/g, '""'));
}

/**
 * The name that a line gives to the value after `before`: a key, variable, flag or image.
 * `spoken` tells a word of a sentence from those.
 */
export function nameBefore(before: string): { name: string; spoken: boolean } | undefined {
  const lead = before.slice(-REACH).replace(EARLIER_ITEMS, '').replace(TYPE, '');
  const match = NAME_AND_GAP.exec(lead);
  if (!match) return undefined;
  const [, name = '', gap = ''] = match;
  const opensLine = lead.slice(0, match.index).trim() === '';
  const isWord = /^[A-Za-z][a-z0-9]*$/.test(name);
  return { name, spoken: isWord && !opensLine && SPOKEN_GAP.test(gap) };
}

/** The names of the less indented lines above: all that is known of a format without a parser. */
export function outlineAt(lines: Lines, offset: number): string[] {
  const line = lines.lineOf(offset);
  const names: string[] = [];
  let indent = indentOf(lines.at(line));
  for (const above of lines.between(line - 60, line - 1).reverse()) {
    if (above.trim() === '' || indentOf(above) >= indent) continue;
    indent = indentOf(above);
    const name = /([a-z_][\w.-]*)["']?\s*(?:[:?+]?=|:|\(|\{)/i.exec(above.slice(0, REACH))?.[1];
    if (name && !CONTROL.test(name)) names.push(name);
  }
  return names;
}

function commandBefore(lines: Lines, offset: number): string {
  const line = lines.lineOf(offset);
  const above = lines.between(line - 30, line - 1);
  const joined = above.slice(above.findLastIndex((text) => !/\\\s*$/.test(text)) + 1);
  return [...joined, lines.before(offset)].join(' ');
}

/** Adds what the line says to what the format says, since scripts turn up inside every format. */
export function contextOf(lines: Lines, start: number, end: number, setting: Setting): Context {
  const before = lines.before(start);
  const context = {
    ...setting,
    before,
    after: lines.after(end),
    command: commandBefore(lines, start),
  };
  if (setting.role !== 'value') return context;
  if (isInComment(before)) return { ...context, role: 'comment' };
  const inline = nameBefore(before);
  if (!inline || inline.name === setting.names[0]) return context;
  if (inline.spoken) return { ...context, role: 'prose' };
  return { ...context, names: [inline.name, ...setting.names] };
}

export function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= compute());
}

/** Where a script, a Makefile or a CI file expands the variable `name`. */
export function usesOf(
  lines: Lines,
  name: string | undefined,
  settingAt: (offset: number) => Setting,
): Setting['uses'] {
  if (!name || !/^[\w-]+$/.test(name)) return undefined;
  const expansion = String.raw`\$[{(]?${name}\b[})]?|\$?\{\{ *[\w.-]{0,80}\b${name}(?:\.\w+)? *\}\}`;
  return once(() =>
    [...lines.text.matchAll(new RegExp(expansion, 'g'))]
      .slice(0, MAX_USES)
      .filter(({ index }) => lines.at(lines.lineOf(index)).length <= MAX_LINE)
      .map(({ index, 0: text }) => {
        const start = lines.text.charAt(index - 1) === 'v' ? index - 1 : index;
        return contextOf(lines, start, index + text.length, settingAt(index));
      }),
  );
}

/** The variable that a line assigns, in shell, Make or an `.env` file. */
export function assignedIn(before: string): string | undefined {
  return /^\s*(?:[a-z]+ +(?:-\w+ +)?)?([\w-]+)\s*[:?+]?=/.exec(before)?.[1];
}
