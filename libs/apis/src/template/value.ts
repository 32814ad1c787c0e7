import type { Span } from '@refit/model';
import { UNKNOWN } from '../yaml/markup';
import type { Template } from './syntax';

/** Where a piece of text is written: in a template, or else in the chart's values. */
export interface Origin extends Span {
  template?: Template;
}

/** What an expression comes to on the target, with the chart's default values, and why. */
export interface Value {
  data: unknown;
  /** Other values could give another result. */
  overridable?: boolean;
  /** Another version of Kubernetes could give another result. */
  guarded?: boolean;
  /** It rests on a test that `helm template`, which has no cluster to ask, answers otherwise. */
  needsCluster?: boolean;
  /** It is exactly what the chart's values hold at this path. */
  path?: string[];
  /** Where the end of its text is written. */
  origin?: Origin;
}

export const UNKNOWN_VALUE: Value = { data: UNKNOWN };

/** As Go templates judge it; undefined where the value is unknown. */
export function truthOf({ data }: Value): boolean | undefined {
  if (data === UNKNOWN) return undefined;
  return typeof data === 'object' && data !== null ? Object.keys(data).length > 0 : Boolean(data);
}

/** `value`, which was chosen or computed by looking at `inputs`. */
export function dependingOn(value: Value, inputs: Value[]): Value {
  const all = [value, ...inputs];
  return {
    ...value,
    overridable: all.some(({ overridable }) => overridable),
    guarded: all.some(({ guarded }) => guarded),
    needsCluster: all.some(({ needsCluster }) => needsCluster),
  };
}

export function concatenated(values: Value[]): Value {
  if (values.some(({ data }) => data === UNKNOWN)) return UNKNOWN_VALUE;
  const visible = values.filter(({ data }) => String(data ?? '').trim() !== '');
  const data = values.map((value) => String(value.data ?? '')).join('');
  const path = visible.length === 1 ? visible[0]?.path : undefined;
  return dependingOn({ data, origin: visible.at(-1)?.origin, path }, values);
}
