import type { Span } from '@refit/model';
import { parse } from 'yaml';
import { UNKNOWN, type Markup } from '../yaml/markup';
import type { Field, Node } from '../yaml/node';
import { documentRanges, parseDocument } from '../yaml/parse';
import { Unreadable } from '../yaml/unreadable';
import type { Entries } from '../yaml/render';
import { NeedsPerson, Source, type Splice } from '../yaml/source';
import { includedName, type Evaluator } from './evaluator';
import type { Expression } from './expression';
import { Fallback } from './fallback';
import { Mask, type Hole } from './mask';
import { mergedUnder } from './merge';
import { rootAt } from './root';
import { operandOf, TypedKey } from './scalar-code';
import type { Branch, Part, Template } from './syntax';
import type { Value } from './value';

/** What a view needs of the chart around it. */
export interface Surroundings {
  evaluator: Evaluator;
  /** The entries that a hole writes into `node`, where they can be found. */
  entriesOf(view: View, hole: Hole, node: Node): Node[];
  /** The column at which a named template writes its first line. */
  marginOf(name: string): number;
  /** Whether the chart uses this value where only a number will do. */
  needsNumber(path: string[]): boolean;
}

function onlyIf(condition: string, lines: string): string {
  const margin = /^ */.exec(lines)?.[0];
  return `${margin}{{- if ${condition} }}\n${lines}\n${margin}{{- end }}`;
}

function holds(outer: Span, offset: number): boolean {
  return outer.start <= offset && offset < outer.end;
}

/** Part of a template, read as YAML in the way that the target would render it. */
export class View implements Markup {
  readonly source: Source;
  private readonly mask: Mask;
  private readonly evaluator: Evaluator;
  private readonly roots = new Set<Node>();

  /** Besides the branches that the target never takes, those in `hidden` are left out. */
  constructor(
    readonly template: Template,
    private readonly parts: Part[],
    private readonly chart: Surroundings,
    readonly hidden: Branch[] = [],
  ) {
    this.evaluator = chart.evaluator;
    this.source = new Source(template.source.path, template.source.text);
    this.source.markup = this;
    this.mask = new Mask(
      template,
      parts,
      (branch) => hidden.includes(branch) || this.evaluator.settles(template, branch) === false,
    );
  }

  get documents(): Span[] {
    return documentRanges(this.mask.text);
  }

  /** The YAML of a range, without what is hidden. */
  visible({ start, end }: Span): string {
    return this.mask.text.slice(start, end);
  }

  shows(offset: number): boolean {
    return !this.hidden.some((branch) => holds(branch, offset));
  }

  /** The same parts, with more branches hidden. */
  without(branches: Branch[]): View {
    return new View(this.template, this.parts, this.chart, [...this.hidden, ...branches]);
  }

  parse(range: Span): Node | undefined {
    try {
      return parseDocument(this.source, range, this.mask.text);
    } catch (error) {
      if (error instanceof Unreadable && this.mask.dropUnread(error.offset))
        return this.parse(range);
      throw error;
    }
  }

  /** What an object includes at its top level is most often another object, so it is not read. */
  parseObject(range: Span): Node | undefined {
    const root = this.parse(range);
    if (root) this.roots.add(root);
    return root;
  }

  evaluate(scalar: Node): Value {
    return this.evaluator.render(this.template, scalar);
  }

  valueOf(node: Node): unknown {
    if (node.type !== 'scalar' || !this.writes(node)) return node.parsed;
    const { data } = this.evaluate(node);
    if (data === UNKNOWN || this.fills(node)) return UNKNOWN;
    try {
      return parse(String(data), { logLevel: 'error' });
    } catch {
      return UNKNOWN;
    }
  }

  writes(node: Node): boolean {
    const hasPlaceholder = this.mask.placeholders.some(({ start }) => holds(node, start));
    if (hasPlaceholder || this.template.blocks.some(({ start }) => holds(node, start))) return true;
    return this.holesAfter(node).some(({ indent }) => indent >= this.entryColumn(node));
  }

  fills(node: Node): boolean {
    return this.holesOf(node).length > 0;
  }

  included(node: Node): Node[] {
    if (this.roots.has(node)) return [];
    const expression = this.expressionOf(node);
    const inline = expression ? [{ start: node.start, end: node.end, indent: 0, expression }] : [];
    return [...inline, ...this.holesOf(node)].flatMap((hole) =>
      this.chart.entriesOf(this, hole, node),
    );
  }

  endOf(field: Field): number {
    const { source } = this;
    const limit = this.mask.nextContent(field.written.end);
    const column = source.column(field.start) + (field.value.type === 'list' ? 0 : 1);
    const holes = this.mask.holes.filter(
      (hole) =>
        holds({ start: field.start, end: limit }, hole.start) && this.indentOf(hole) >= column,
    );
    let end = Math.max(field.written.end, ...holes.map((hole) => hole.end));
    for (const block of this.template.blocks) {
      if (holds({ start: field.start, end }, block.start)) end = Math.max(end, block.end);
    }
    const range = [source.lineEnd(end), end]
      .map((last) => ({ start: field.start, end: last }))
      .find((candidate) => this.template.isBalanced(candidate));
    if (range && end <= Math.max(limit, field.written.end)) return range.end;
    throw new NeedsPerson(field, `A block cuts across ${field.key}. Convert it by hand.`);
  }

  together(a: number, b: number): boolean {
    return this.template.branchesAt(a).at(-1) === this.template.branchesAt(b).at(-1);
  }

  isCertain(field: Field): boolean {
    const around = this.template.branchesAt((field.map.owner ?? field.map).start);
    return this.template
      .branchesAt(field.start)
      .every(
        (branch) =>
          around.includes(branch) ||
          this.hidden.some(({ block }) => block === branch.block) ||
          this.evaluator.settles(this.template, branch),
      );
  }

  otherwise(fields: Field[], lines: string): Splice[] {
    const { map, start } = fields[0] as Field;
    const around = this.template.branchesAt((map.owner ?? map).start);
    const { parts } = around.findLast((branch) => holds(branch, start)) ?? this.template;
    const splices = new Fallback(this.template, this.evaluator, fields, lines).within(parts);
    return splices.map((splice) => ({ ...splice, source: this.source }));
  }

  unless(scalar: Node, value: string, lines: string): string {
    return onlyIf(`ne (toString ${operandOf(this.template, scalar)}) "${value}"`, lines);
  }

  unlessGiven(map: Node, key: string, lines: string): string {
    const paths = this.holesOf(map).flatMap(({ expression }) => {
      const path = expression && this.evaluator.evaluate(this.template, expression).path;
      return path?.every((name) => /^\w+$/.test(name)) ? [path.join('.')] : [];
    });
    return paths.reduce((text, path) => {
      const values = `${rootAt(this.template, map.start)}.Values.${path}`;
      return onlyIf(`not (hasKey (${values} | default dict) "${key}")`, text);
    }, lines);
  }

  mergeUnder(map: Node, defaults: Entries, exceptType?: string): Splice | undefined {
    const holes = map.type === 'scalar' ? this.holesOf(map) : [];
    const expression = holes.length === 1 ? holes[0]?.expression : undefined;
    return expression && mergedUnder(this.source, expression, defaults, exceptType);
  }

  keyByType(scalar: Node, ifNumber: string, ifText: string): string {
    return new TypedKey(this.template, this.chart, { number: ifNumber, text: ifText }).of(scalar);
  }

  /** The one action that writes all of a scalar, quotes aside. */
  private expressionOf(node: Node): Expression | undefined {
    if (node.type !== 'scalar') return undefined;
    const quotes = /["']/.test(this.source.text.charAt(node.start)) ? 1 : 0;
    return this.template.outputs.find(
      ({ start, end }) => start === node.start + quotes && end === node.end - quotes,
    )?.expression;
  }

  private indentOf({ indent, expression }: Hole): number {
    const name = expression && includedName(expression);
    return indent + (name === undefined ? 0 : this.chart.marginOf(name));
  }

  /** The least column at which an entry of the node can stand. */
  private entryColumn(node: Node): number {
    if (node.type !== 'scalar') return this.source.column(node.start);
    if (node.parsed !== null) return Infinity;
    return this.source.column((node.owner ?? node).start);
  }

  /** The holes from the node's key up to the YAML that follows it. */
  private holesAfter(node: Node): Hole[] {
    if (node.flow) return [];
    const span = { start: (node.owner ?? node).start, end: this.mask.nextContent(node.end) };
    return this.mask.holes
      .filter((hole) => !hole.hidden && holds(span, hole.start))
      .map((hole) => ({ ...hole, indent: this.indentOf(hole) }));
  }

  private holesOf(node: Node): Hole[] {
    const column = this.entryColumn(node);
    const holes = this.holesAfter(node);
    if (node.type === 'scalar') return holes.filter(({ indent }) => indent >= column);
    // A list can stand at the column of its key, and then takes the holes that follow the key.
    const lists = node.ownFields.filter(({ value }) => value.type !== 'map');
    const taken = lists.flatMap(({ value }) => this.holesOf(value).map(({ start }) => start));
    return holes.filter(({ indent, start }) => indent === column && !taken.includes(start));
  }
}
