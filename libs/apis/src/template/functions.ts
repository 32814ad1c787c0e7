import type { Minor } from '@refit/model';
import satisfies from 'semver/functions/satisfies';
import validRange from 'semver/ranges/valid';
import { serves } from '../target';
import { UNKNOWN } from '../yaml/markup';
import { concatenated, dependingOn, truthOf, UNKNOWN_VALUE, type Value } from './value';

type TemplateFunction = (args: Value[], to: Minor) => Value;

function computed(compute: (...data: unknown[]) => unknown): TemplateFunction {
  return (args) => {
    const data = args.map((arg) => arg.data);
    return data.includes(UNKNOWN) ? UNKNOWN_VALUE : dependingOn({ data: compute(...data) }, args);
  };
}

/** `and` stops at a false argument and `or` at a true one. One that no values can change decides. */
function stoppingAt(truth: boolean): TemplateFunction {
  return (args) => {
    const fixed = args.filter((arg) => truthOf(arg) === truth && arg.guarded && !arg.overridable);
    const decisive = fixed.find((arg) => !arg.needsCluster) ?? fixed[0];
    if (decisive) return decisive;
    const first = args.find((arg) => truthOf(arg) !== !truth) ?? args.at(-1);
    return first ? dependingOn(first, args) : UNKNOWN_VALUE;
  };
}

/** A value that stands in for the cluster's version is there for testing, so it does not count. */
function firstSet(args: Value[]): Value {
  const chosen = args.find((arg) => truthOf(arg) !== false) ?? args.at(-1) ?? UNKNOWN_VALUE;
  return chosen.guarded ? chosen : dependingOn(chosen, args);
}

function last(args: Value[]): Value {
  return args.at(-1) ?? UNKNOWN_VALUE;
}

function trim(args: Value[]): Value {
  const value = last(args);
  return typeof value.data === 'string' ? { ...value, data: value.data.trim() } : value;
}

function quote(args: Value[]): Value {
  return concatenated([{ data: '"' }, last(args), { data: '"' }]);
}

/** Helm's constraints are npm's with commas, and with `-0` to let a provider's builds in. */
function semverCompare(constraint: unknown, version: unknown): unknown {
  const range = validRange(String(constraint).replaceAll(',', ' ').replace(/-0\b/g, ''));
  return range === null ? UNKNOWN : satisfies(String(version), range);
}

/** Without a cluster, Helm claims every `group/version` that it knows, and no kind. */
function has([api]: Value[], to: Minor): Value {
  const name = String(api?.data);
  const data = serves(to, name);
  if (data === undefined) return UNKNOWN_VALUE;
  return { data, guarded: true, needsCluster: data === name.split('/').length > 2 };
}

function printf([format, ...args]: Value[]): Value {
  if (typeof format?.data !== 'string' || /%[^sdv]/.test(format.data)) return UNKNOWN_VALUE;
  if (args.length === 0) return format;
  const pieces = format.data.split(/%./);
  return concatenated(pieces.flatMap((data, i) => [{ data }, args[i] ?? { data: '' }]));
}

/** Enough of Helm's functions to follow how charts choose an API. Any other gives `UNKNOWN`. */
export const FUNCTIONS = new Map<string, TemplateFunction>(
  Object.entries<TemplateFunction>({
    Has: has,
    semverCompare: computed(semverCompare),
    and: stoppingAt(false),
    or: stoppingAt(true),
    not: computed((data) => !truthOf({ data })),
    empty: computed((data) => !truthOf({ data })),
    eq: computed((first, ...others) => others.includes(first)),
    ne: computed((a, b) => a !== b),
    lt: computed((a, b) => (a as number) < (b as number)),
    le: computed((a, b) => (a as number) <= (b as number)),
    gt: computed((a, b) => (a as number) > (b as number)),
    ge: computed((a, b) => (a as number) >= (b as number)),
    int: computed((data) => Number(data) || 0),
    atoi: computed((data) => Number(data) || 0),
    trimSuffix: computed((end, text) =>
      String(text).endsWith(String(end)) ? String(text).slice(0, -String(end).length) : text,
    ),
    default: (args) => firstSet(args.toReversed()),
    coalesce: firstSet,
    ternary([yes, no, condition = UNKNOWN_VALUE]) {
      const truth = truthOf(condition);
      return truth === undefined
        ? UNKNOWN_VALUE
        : dependingOn((truth ? yes : no) ?? UNKNOWN_VALUE, [condition]);
    },
    print: concatenated,
    toString: concatenated,
    printf,
    quote: (args) => ({ ...quote(args), origin: last(args).origin }),
    trim,
    tpl: ([text = UNKNOWN_VALUE]) =>
      String(text.data).includes('{{') ? { ...text, data: UNKNOWN } : text,
    required: last,
    toYaml: last,
    toJson: last,
    indent: last,
    nindent: last,
  }),
);
