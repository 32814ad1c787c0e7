import type { Field, Node } from './node';
import type { Entries } from './render';
import type { Splice } from './source';

/** A scalar whose value only rendering would tell. */
export const UNKNOWN = Symbol('unknown');

/**
 * What a template adds to the YAML that is read from it. Nodes and the editor ask these questions,
 * so that a conversion need not know whether it works on a manifest or on a template.
 */
export interface Markup {
  /** The scalar's value with the chart's default values, or `UNKNOWN`. */
  valueOf(scalar: Node): unknown;
  /** Whether actions write some of the node's text. */
  writes(node: Node): boolean;
  /** Whether actions write whole entries into the node. */
  fills(node: Node): boolean;
  /** Those entries, where they stand in the chart's values or in a named template. */
  included(node: Node): Node[];
  /** Where the field's text ends, with the actions that belong to it. */
  endOf(field: Field): number;
  /** Whether text can move from one offset to another and be rendered in just the same cases. */
  together(a: number, b: number): boolean;
  /** Whether the field is rendered whenever its map is. */
  isCertain(field: Field): boolean;
  /** Renders `lines` in each case where none of `fields`, which share a key, is rendered. */
  otherwise(fields: Field[], lines: string): Splice[];
  /** Renders `lines` only where the scalar does not come out as `value`. */
  unless(scalar: Node, value: string, lines: string): string;
  /** Renders `lines` only where the values that are written into the map do not hold `key`. */
  unlessGiven(map: Node, key: string, lines: string): string;
  /** Where one value is written out as the whole map, lays it over `defaults` when rendering. */
  mergeUnder(map: Node, defaults: Entries, exceptType?: string): Splice | undefined;
  /** A key that comes out as one of two, by whether the scalar is a whole number. */
  keyByType(scalar: Node, ifNumber: string, ifText: string): string;
}
