import { isAlias, isMap, isScalar, isSeq, type ParsedNode } from 'yaml';
import { Field, Node } from './node';
import type { Source } from './source';
import { MAX_DEPTH, tooDeep, Unreadable } from './unreadable';

const MAX_ALIASED_VALUES = 100_000;

interface Extent {
  values: number;
  depth: number;
}

/** Turns the library's tree into Nodes, and measures what its aliases would expand to. */
export class TreeBuilder {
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
