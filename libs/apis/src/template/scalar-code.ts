import type { Span } from '@refit/model';
import { NeedsPerson } from '../yaml/source';
import type { Evaluator } from './evaluator';
import type { Part, Template } from './syntax';

const QUOTING = /\s*\|\s*s?quote$|^s?quote\s+/;

function slice({ source }: Template, { start, end }: Span): string {
  return source.text.slice(start, end);
}

/** The parts that write a range, blank text aside. */
function partsIn(template: Template, range: Span): Part[] {
  const { parts } = template.branchesAt(range.start).at(-1) ?? template;
  return parts
    .filter(({ start, end }) => start < range.end && end > range.start)
    .map((part) => ({
      ...part,
      start: Math.max(part.start, range.start),
      end: Math.min(part.end, range.end),
    }))
    .filter((part) => slice(template, part).trim() !== '');
}

function unknowable({ source }: Template, { start }: Span): NeedsPerson {
  const reason =
    'The conversion depends on what this comes to, which Refit cannot tell. Convert it by hand.';
  return new NeedsPerson({ source, start }, reason);
}

/** Code that gives a scalar's value as an argument. One action must write all of it, quotes aside. */
export function operandOf(template: Template, scalar: Span): string {
  const parts = partsIn(template, scalar).filter((part) => !/^["']$/.test(slice(template, part)));
  const [output] = parts;
  if (output?.type !== 'output' || parts.length > 1) throw unknowable(template, scalar);
  const code = slice(template, output.code)
    .replace(/^template\b/, 'include')
    .replace(QUOTING, '');
  return /\s/.test(code) ? `(${code})` : code;
}

/** Writes a key that comes out as one of two, by whether a scalar is a whole number. */
export class TypedKey {
  constructor(
    private readonly template: Template,
    private readonly chart: { evaluator: Evaluator; needsNumber(path: string[]): boolean },
    private readonly keys: { number: string; text: string },
  ) {}

  of(scalar: Span): string {
    const { template, keys } = this;
    const parts = partsIn(template, scalar);
    const [only] = parts.length === 1 ? parts : [];
    const texts = parts.filter(({ type }) => type === 'text').map((part) => slice(template, part));
    if (texts.some((text) => /[a-z"']/i.test(text))) return keys.text;
    if (only?.type === 'text') return keys.number;
    if (only?.type === 'block') {
      const choices = only.branches.map((branch) => this.of(branch));
      if (new Set(choices).size === 1) return choices[0] as string;
      const arms = only.branches.map(
        ({ opener }, i) => slice(template, opener).replace(/^\{\{-/, '{{') + choices[i],
      );
      return `${arms.join('')}{{ end }}`;
    }
    if (only?.type !== 'output') throw unknowable(template, scalar);
    if (QUOTING.test(slice(template, only.code))) return keys.text;

    // A default tells the type only where other values cannot have another.
    const { data, overridable, guarded, path } = this.chart.evaluator.evaluate(
      template,
      only.expression,
    );
    const isFixed = !overridable && !guarded;
    const isNumber = /^\d+$/.test(String(data));
    if (isNumber && (isFixed || (path && this.chart.needsNumber(path)))) return keys.number;
    if (isFixed && typeof data === 'string') return keys.text;
    const test = `regexMatch "^[0-9]+$" (toString ${operandOf(template, scalar)})`;
    return `{{ ${test} | ternary "${keys.number}" "${keys.text}" }}`;
  }
}
