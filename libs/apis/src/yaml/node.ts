import type { Span } from '@refit/model';
import type { Source } from './source';

const MERGE_KEY = '<<';

/** A key and its value, as written in a map. */
export class Field {
  constructor(
    readonly map: Node,
    readonly key: string,
    private readonly keyRange: Span,
    /** For an alias, the node that it names. */
    readonly value: Node,
    /** The value as written here: for an alias, the alias. */
    readonly written: Span,
  ) {}

  get source(): Source {
    return this.map.source;
  }

  get start(): number {
    return this.keyRange.start;
  }

  get keyEnd(): number {
    return this.keyRange.end;
  }

  /** In a block, this takes in the comment on the value's last line. */
  get end(): number {
    if (this.map.flow) return this.written.end;
    return this.source.markup?.endOf(this) ?? this.source.lineEnd(this.written.end);
  }

  /** False in a template, for a field that only some values bring about. */
  get isCertain(): boolean {
    return this.source.markup?.isCertain(this) ?? true;
  }
}

/** A YAML value that knows where it is written. Reading sees through aliases, merges and includes. */
export class Node {
  readonly ownFields: Field[] = [];
  readonly ownItems: Node[] = [];
  /** The field whose value this is, at the place where it is written. */
  owner?: Field;
  /** A scalar's value as parsed. */
  parsed: unknown = null;
  /** Written between brackets. */
  flow = false;

  constructor(
    readonly source: Source,
    readonly type: 'map' | 'list' | 'scalar',
    readonly start: number,
    public end: number,
  ) {}

  get value(): unknown {
    return this.source.markup ? this.source.markup.valueOf(this) : this.parsed;
  }

  get text(): string | undefined {
    const { value } = this;
    return typeof value === 'string' ? value : undefined;
  }

  get isTemplated(): boolean {
    return this.source.markup?.writes(this) ?? false;
  }

  get isNull(): boolean {
    return this.type === 'scalar' && this.parsed === null && !this.source.markup?.fills(this);
  }

  get isEmpty(): boolean {
    if (this.type === 'scalar') return this.isNull;
    return this.ownFields.length + this.ownItems.length === 0;
  }

  get included(): Node[] {
    return this.source.markup?.included(this) ?? [];
  }

  /** A key can repeat: in a template, each branch may write it. */
  get fields(): Field[] {
    const own = this.ownFields.filter(({ key }) => key !== MERGE_KEY);
    const fields = [...this.included.flatMap((node) => node.fields), ...own];
    for (const { value } of this.ownFields.filter(({ key }) => key === MERGE_KEY)) {
      for (const merged of value.type === 'list' ? value.ownItems : [value]) {
        const taken = new Set(fields.map(({ key }) => key));
        fields.push(...merged.fields.filter(({ key }) => !taken.has(key)));
      }
    }
    return fields;
  }

  get items(): Node[] {
    return [...this.ownItems, ...this.included.flatMap((node) => node.items)];
  }

  all(key: string): Field[] {
    return this.fields.filter((field) => field.key === key);
  }

  /** The field that counts. One whose value is null does not. */
  field(key: string): Field | undefined {
    return this.all(key).findLast(({ value }) => !value.isNull);
  }

  /** Every node at a path that is not null. `*` stands for each item of a list. */
  each(...path: string[]): Node[] {
    const [key, ...rest] = path;
    if (key === undefined) return this.isNull ? [] : [this];
    const children = key === '*' ? this.items : this.all(key).map(({ value }) => value);
    return children.flatMap((child) => child.each(...rest));
  }

  get(...path: string[]): Node | undefined {
    return this.each(...path).at(-1);
  }

  /** Plain data, with aliases and merges written out. */
  toData(): unknown {
    if (this.type === 'scalar') return this.parsed;
    if (this.type === 'list') return this.items.map((item) => item.toData());
    return Object.fromEntries(this.fields.map(({ key, value }) => [key, value.toData()]));
  }
}
