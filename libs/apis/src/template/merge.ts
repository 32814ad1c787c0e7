import type { Entries } from '../yaml/render';
import type { Source, Splice } from '../yaml/source';
import { termsOf, type Expression } from './expression';

function dictOf(entries: Entries): string {
  const pairs = Object.entries(entries).map(([key, value]) => {
    const code = typeof value === 'object' ? dictOf(value as Entries) : JSON.stringify(value);
    return `"${key}" ${code}`;
  });
  return `(dict ${pairs.join(' ')})`;
}

/** Makes `toYaml VALUE` lay the value over `defaults`, unless its `type` is `exceptType`. */
export function mergedUnder(
  source: Source,
  expression: Expression,
  defaults: Entries,
  exceptType?: string,
): Splice | undefined {
  const call = termsOf(expression).find((term) => term.type === 'call' && term.name === 'toYaml');
  const value = call?.type === 'call' ? call.args[0] : undefined;
  if (value?.type !== 'path') return undefined;
  const given = `(${source.text.slice(value.start, value.end)} | default dict)`;
  const base = exceptType
    ? `(eq (toString ${given}.type) "${exceptType}" | ternary dict ${dictOf(defaults)})`
    : dictOf(defaults);
  return { source, start: value.start, end: value.end, text: `(mergeOverwrite ${base} ${given})` };
}
