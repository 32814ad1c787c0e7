import { InputError, type Unsure } from '@refit/model';
import { Composer, isAlias, isMap, isScalar, isSeq, Lexer, Parser } from 'yaml';
import type { CST, ParsedNode } from 'yaml';
import { Field, Node } from './node';
import type { Range, Source } from './source';

const MAX_DOCUMENT_MB = 8;
const MAX_TOKENS = 1_000_000;
const MAX_DEPTH = 200;
const MAX_ALIASED_VALUES = 100_000;

/** A document that is not YAML, or is past a limit. */
export class Unreadable extends InputError {
  readonly finding: Unsure;

  constructor(
    source: Source,
    readonly offset: number,
    problem: string,
    remedy: string,
  ) {
    super(`${source.path}:${source.lineAt(offset)}: ${problem}`, remedy);
    this.finding = {
      path: source.path,
      line: source.lineAt(offset),
      reason: `${problem} ${remedy}`,
    };
  }
}

/** A `---` line, the line after `...`, or the next of several JSON objects. */
const DOCUMENT_START = /^(?:(?=---(?:\s|$))|(?<=^\.\.\.\r?\n)|(?=\{)(?<=\}\r?\n))/gm;

/** Cuts a stream into documents without parsing it, so that most of them never need to be. */
export function documentRanges(text: string, within?: Range): Range[] {
  const { start, end } = within ?? { start: text.startsWith('\uFEFF') ? 1 : 0, end: text.length };
  const cuts = Array.from(text.slice(start, end).matchAll(DOCUMENT_START), (m) => start + m.index);
  return [start, ...cuts]
    .map((from, i) => ({ start: from, end: cuts[i] ?? end }))
    .filter((range) => range.end > range.start);
}

function tooDeep(source: Source, offset: number): Unreadable {
  const problem = `Values are nested more than ${MAX_DEPTH} levels deep.`;
  return new Unreadable(source, offset, problem, 'Flatten the document, or leave the file out.');
}

function tooLarge(source: Source, offset: number, limit: string): Unreadable {
  const problem = `The document is larger than ${limit}.`;
  return new Unreadable(source, offset, problem, 'Split it into several documents.');
}

/** Counting tokens takes no memory, while parsing takes some hundred bytes for each. */
function assertFewTokens(text: string, source: Source, base: number): void {
  if (text.length <= MAX_TOKENS) return;
  const lexemes = new Lexer().lex(text);
  for (let count = 0; !lexemes.next().done; count += 1) {
    if (count > MAX_TOKENS) throw tooLarge(source, base, `${MAX_TOKENS} tokens`);
  }
}

/** Watches the depth while parsing: composing recurses, so afterwards would be too late. */
function* tokensOf(text: string, source: Source, base: number): Generator<CST.Token> {
  assertFewTokens(text, source, base);
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH) throw tooDeep(source, base + parser.offset);
  }
  yield* parser.end();
}

interface Extent {
  values: number;
  depth: number;
}

/** Turns the library's tree into Nodes, and measures what its aliases would expand to. */
class TreeBuilder {
  private readonly anchors = new Map<string, { node: Node } & Extent>();
  private values = 0;
  private aliasedValues = 0;
  private deepest = 0;

  constructor(
    private readonly source: Source,
    private readonly base: number,
  ) {}

  build(parsed: ParsedNode, depth: number): Node {
    const start = this.base + parsed.range[0];
    if (isAlias(parsed)) return this.follow(parsed.source, start, depth);

    const before = { values: this.values, deepest: this.deepest };
    this.values += 1;
    this.deepest = depth;
    const type = isMap(parsed) ? 'map' : isSeq(parsed) ? 'list' : 'scalar';
    const node = new Node(this.source, type, start, this.endOf(parsed));
    if (isScalar(parsed)) node.parsed = parsed.value;
    else node.flow = parsed.flow === true;
    if (isSeq(parsed)) {
      for (const item of parsed.items) node.ownItems.push(this.build(item, depth + 1));
    }
    if (isMap(parsed)) {
      for (const { key, value } of parsed.items) this.addField(node, key, value, depth + 1);
    }
    if (parsed.anchor) {
      const extent = { values: this.values - before.values, depth: this.deepest - depth };
      this.anchors.set(parsed.anchor, { node, ...extent });
    }
    this.deepest = Math.max(this.deepest, before.deepest);
    return node;
  }

  private addField(map: Node, key: ParsedNode, parsed: ParsedNode | null, depth: number): void {
    const keyRange = { start: this.base + key.range[0], end: this.base + key.range[1] };
    const name = JSON.stringify(this.build(key, depth).toData());
    const value = parsed
      ? this.build(parsed, depth)
      : new Node(this.source, 'scalar', keyRange.end, keyRange.end);
    const written = parsed
      ? { start: this.base + parsed.range[0], end: this.endOf(parsed) }
      : value;
    const field = new Field(
      map,
      isScalar(key) ? String(key.value) : name,
      keyRange,
      value,
      written,
    );
    if (!isAlias(parsed)) value.owner = field;
    map.ownFields.push(field);
  }

  private follow(name: string, offset: number, depth: number): Node {
    const anchor = this.anchors.get(name);
    if (!anchor) {
      const problem = `The alias *${name} names no finished anchor before it.`;
      throw new Unreadable(this.source, offset, problem, 'Define the anchor first, or quote it.');
    }
    this.values += anchor.values;
    this.aliasedValues += anchor.values;
    this.deepest = Math.max(this.deepest, depth + anchor.depth);
    if (this.deepest > MAX_DEPTH) throw tooDeep(this.source, offset);
    if (this.aliasedValues > MAX_ALIASED_VALUES) {
      const problem = `Aliases expand to more than ${MAX_ALIASED_VALUES} values.`;
      throw new Unreadable(this.source, offset, problem, 'Use fewer, or leave the file out.');
    }
    return anchor.node;
  }

  /** The library's range of a block takes in the comments and blank lines after it. */
  private endOf(parsed: ParsedNode): number {
    if (isSeq(parsed) && !parsed.flow) return this.endOf(parsed.items.at(-1) as ParsedNode);
    const last = isMap(parsed) && !parsed.flow ? parsed.items.at(-1) : undefined;
    if (last) return this.endOf(last.value ?? last.key);
    let end = this.base + parsed.range[1];
    while (end > this.base + parsed.range[0] && /\s/.test(this.source.text.charAt(end - 1))) end--;
    return end;
  }
}

/**
 * Reads one document; undefined if it is empty. `text` stands in for the source's own, offset for
 * offset, when that is a template.
 */
export function parseDocument(source: Source, range: Range, text = source.text): Node | undefined {
  if (range.end - range.start > MAX_DOCUMENT_MB * 2 ** 20) {
    throw tooLarge(source, range.start, `${MAX_DOCUMENT_MB} MB`);
  }
  const tokens = tokensOf(text.slice(range.start, range.end), source, range.start);
  const [document] = new Composer({ uniqueKeys: false, schema: 'core' }).compose(tokens);
  const [error] = document?.errors ?? [];
  if (error) {
    const problem = `This is not valid YAML or JSON: ${error.message}.`;
    const remedy = 'Correct the line. For a Helm template, give the folder of its chart.';
    throw new Unreadable(source, range.start + error.pos[0], problem, remedy);
  }
  const root =
    document?.contents && new TreeBuilder(source, range.start).build(document.contents, 0);
  return root && !root.isNull ? root : undefined;
}

/** Reads every document of a stream. */
export function parseStream(source: Source): Node[] {
  return documentRanges(source.text).flatMap((range) => parseDocument(source, range) ?? []);
}
