import { parse, stringify } from 'yaml';
import { Field, type Node } from './node';
import { NeedsPerson } from './source';

/** What a conversion writes. A Field stands for its value, carried over as it is written. */
export type Content = string | number | boolean | Field | Content[] | Entries;
export interface Entries {
  [key: string]: Content | undefined;
}

/** A field's text from the colon on, and the comment lines that travel with it. */
type Carry = (field: Field) => { text: string; comments: string[] };

const INDENT_CALL = /(?<=\{\{[^{}]*\bn?indent\s+)\d+/g;
const SELF_INDENTED = /\n(?: *\{\{-|\{\{) *(?:template|include)\b(?![^}]*indent)/;
const PLAIN_LINE = /\n *[^\s{#]/;
const COMMENT = /(?:^|\s)#/;

function isEntries(content: Content | undefined): content is Entries {
  return typeof content === 'object' && !Array.isArray(content) && !(content instanceof Field);
}

export function pairsOf(entries: Entries): [string, Content][] {
  return Object.entries(entries).filter((pair): pair is [string, Content] => pair[1] !== undefined);
}

/** Every field that `content` carries over. */
export function fieldsIn(content: Content | undefined): Field[] {
  if (content instanceof Field) return [content];
  return typeof content === 'object' ? Object.values(content).flatMap(fieldsIn) : [];
}

/** Kubernetes reads YAML 1.1, where `yes` and `on` are not strings. */
export function scalarText(value: unknown): string {
  if (typeof value === 'string' && /[\n,[\]{}]/.test(value)) return JSON.stringify(value);
  return stringify(value, { version: '1.1', lineWidth: 0 }).trimEnd();
}

function keyText(key: string): string {
  return key.startsWith('{{') ? key : scalarText(key);
}

function shifted(text: string, by: number, field: Field): string {
  const moved = text.replace(/\n( *)(?=[^\r\n])/g, (_, spaces: string, at: number) => {
    // An action at the margin that indents its own output must stay there.
    const atMargin = field.source.markup && spaces === '' && text.startsWith('{{', at + 1);
    return `\n${' '.repeat(atMargin ? 0 : Math.max(0, spaces.length + by))}`;
  });
  if (!field.source.markup) return moved;
  if (by !== 0 && SELF_INDENTED.test(text) && (by > 0 || PLAIN_LINE.test(text))) {
    const reason = `${field.key} must move, but a named template fixes the indentation of some of its lines. Move it by hand.`;
    throw new NeedsPerson(field, reason);
  }
  return moved.replace(INDENT_CALL, (width) => String(Number(width) + by));
}

/** The indentation that the file uses for one level around `map`. */
function stepOf(map: Node): number {
  const { source, ownFields, owner } = map;
  const nested = ownFields.find(({ value }) => value.type === 'map' && !value.flow);
  const [outer, inner] = owner ? [owner, ownFields[0]] : [nested, nested?.value.ownFields[0]];
  const step = outer && inner ? source.column(inner.start) - source.column(outer.start) : 2;
  return step > 0 && step <= 8 ? step : 2;
}

/** Writes entries in the style of the map that they go into. */
export class Renderer {
  private readonly step: number;

  constructor(
    private readonly map: Node,
    private readonly carry: Carry,
  ) {
    this.step = stepOf(map);
  }

  /** Whole lines, with keys at `column`. */
  block(entries: Entries, column: number): string {
    return pairsOf(entries)
      .map(([key, content]) => this.blockEntry(keyText(key), content, column))
      .join('\n');
  }

  /** What goes between the braces. With a `margin`, each entry after the first starts a line. */
  flow(entries: Entries, margin?: string): string {
    return pairsOf(entries)
      .map(([key, content]) => `${this.flowScalar(key)}: ${this.flowValue(content, margin)}`)
      .join(margin === undefined ? ', ' : `,\n${margin}`);
  }

  private blockEntry(key: string, content: Content, column: number): string {
    const margin = ' '.repeat(column);
    if (content instanceof Field) {
      const { text, comments } = this.carry(content);
      const value = shifted(text, column - content.source.column(content.start), content);
      return [...comments, key + value].map((line) => margin + line).join('\n');
    }
    if (isEntries(content)) return `${margin}${key}:\n${this.block(content, column + this.step)}`;
    if (Array.isArray(content) && content.every(isEntries)) {
      const items = content.map((item) => `${margin}- ${this.block(item, column + 2).trimStart()}`);
      return [`${margin}${key}:`, ...items].join('\n');
    }
    return `${margin}${key}: ${this.flowValue(content)}`;
  }

  private flowValue(content: Content, margin?: string): string {
    if (content instanceof Field) return this.carriedIntoFlow(content, margin);
    if (typeof content !== 'object') return this.flowScalar(content);
    const unit = margin?.startsWith('\t') ? '\t' : ' '.repeat(this.step);
    const inner = margin === undefined ? undefined : margin + unit;
    const [open, close] = inner === undefined ? ['', ''] : [`\n${inner}`, `\n${margin}`];
    if (!Array.isArray(content)) return `{${open}${this.flow(content, inner)}${close}}`;
    const items = content.map((item) => this.flowValue(item, inner));
    return `[${open}${items.join(`,${open || ' '}`)}${close}]`;
  }

  private carriedIntoFlow(field: Field, margin?: string): string {
    const { text } = this.carry(field);
    if (field.map.flow) {
      const value = text.replace(/^\s*:\s*/, '');
      if (margin === undefined || !field.source.startsLine(field.start)) return value;
      const oldMargin = field.source.text.slice(field.source.lineStart(field.start), field.start);
      return value.replaceAll(`\n${oldMargin}`, `\n${margin}`);
    }
    if (field.source.markup || COMMENT.test(text)) {
      const reason = `${field.key} must move between braces, which would lose its layout. Write that map as a block.`;
      throw new NeedsPerson(this.map, reason);
    }
    const indented = `${' '.repeat(field.source.column(field.start))}value${text}`;
    return JSON.stringify(parse(indented, { merge: true }).value);
  }

  /** JSON stays JSON. */
  private flowScalar(value: string | number | boolean): string {
    const first = this.map.ownFields[0] ?? this.map.owner;
    const json = this.map.flow && (!first || this.map.source.text[first.start] === '"');
    return json ? JSON.stringify(value) : keyOrScalar(value);
  }
}

function keyOrScalar(value: string | number | boolean): string {
  return typeof value === 'string' ? keyText(value) : scalarText(value);
}
