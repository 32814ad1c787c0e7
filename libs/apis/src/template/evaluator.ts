import type { Minor, Span } from '@refit/model';
import { UNKNOWN } from '../yaml/markup';
import type { Node } from '../yaml/node';
import { termsOf, type Expression } from './expression';
import { FUNCTIONS } from './functions';
import { isDefinition, type Block, type Branch, type Part, type Template } from './syntax';
import { concatenated, dependingOn, truthOf, UNKNOWN_VALUE, type Value } from './value';

/** The body of a named template. */
export interface Definition {
  template: Template;
  body: Branch;
}

/** What a template can see. */
export interface Scope {
  to: Minor;
  values(): Node | undefined;
  definition(name: string): Definition | undefined;
}

/** Bounds the work on templates that include each other without end. */
const MAX_STEPS = 2000;
const MAX_DEPTH = 60;
const EACH_ITEM = '*';

/** The name of the template that an expression renders, through any functions that lay it out. */
export function includedName(expression: Expression): string | undefined {
  if (expression.type !== 'call') return undefined;
  const [first] = expression.args;
  if (expression.name === 'include' || expression.name === 'template') {
    return first?.type === 'literal' ? String(first.value) : undefined;
  }
  const piped = expression.args.at(-1);
  return piped && /^(?:n?indent|trim)$/.test(expression.name) ? includedName(piped) : undefined;
}

/** False for a condition on the values alone, which spares parsing them. */
function mayAskCluster({ condition }: Branch): boolean {
  return (condition ? termsOf(condition) : []).some((term) => {
    if (term.type === 'call') return ['Has', 'include'].includes(term.name);
    return (
      term.type === 'path' &&
      (term.keys.includes('KubeVersion') || (term.from !== '.' && term.keys.length === 0))
    );
  });
}

/**
 * Works out expressions as the target would render them with the chart's default values, without
 * running the template. It follows each value back to where it is written.
 */
export class Evaluator {
  private steps = 0;
  private depth = 0;

  constructor(private readonly scope: Scope) {}

  evaluate(template: Template, expression: Expression): Value {
    if (this.depth === 0) this.steps = 0;
    if (++this.steps > MAX_STEPS || this.depth > MAX_DEPTH) return UNKNOWN_VALUE;
    this.depth += 1;
    try {
      return this.compute(template, expression);
    } finally {
      this.depth -= 1;
    }
  }

  /** True if this branch is the one that its block takes. */
  takes(template: Template, branch: Branch): Value {
    const tests: Value[] = [];
    for (const other of branch.block.branches) {
      const test = other.condition ? this.evaluate(template, other.condition) : { data: true };
      const truth = truthOf(test);
      const data = truth === undefined ? UNKNOWN : truth === (other === branch);
      tests.push({ ...test, data });
      if (other === branch) break;
    }
    return FUNCTIONS.get('and')?.(tests, this.scope.to) ?? UNKNOWN_VALUE;
  }

  /** Whether the target takes the branch, if its version alone settles that. */
  settles(template: Template, branch: Branch): boolean | undefined {
    if (!branch.block.branches.some(mayAskCluster)) return undefined;
    const taken = this.takes(template, branch);
    return taken.guarded && !taken.overridable ? truthOf(taken) : undefined;
  }

  /** The text that a range of the template comes to. */
  render(template: Template, range: Span): Value {
    const { parts } = template.branchesAt(range.start).at(-1) ?? template;
    const inside = parts.filter(({ start, end }) => end > range.start && start < range.end);
    return concatenated(inside.map((part) => this.renderPart(template, part, range)));
  }

  private renderPart(template: Template, part: Part, range: Span): Value {
    if (part.type === 'output') return this.evaluate(template, part.expression);
    if (part.type === 'block') return this.renderBlock(template, part);
    if (part.type !== 'text') return { data: '' };
    const { text } = template.source;
    let start = Math.max(part.start, range.start);
    let data = text.slice(start, Math.min(part.end, range.end));
    if (text.startsWith('{{-', part.end)) data = data.trimEnd();
    const margin = data.length - data.trimStart().length;
    if (text.endsWith('-}}', part.start)) data = data.trimStart();
    start += margin;
    return { data, origin: { template, start, end: start + data.trim().length } };
  }

  private renderBlock(template: Template, block: Block): Value {
    if (isDefinition(block)) return { data: '' };
    const tests: Value[] = [];
    for (const branch of block.branches) {
      const test = branch.condition ? this.evaluate(template, branch.condition) : { data: true };
      const truth = truthOf(test);
      tests.push(test);
      if (truth === undefined || (truth && branch.keyword === 'range')) return UNKNOWN_VALUE;
      if (truth) return dependingOn(this.render(template, branch), tests);
    }
    return dependingOn({ data: '' }, tests);
  }

  private compute(template: Template, expression: Expression): Value {
    if (expression.type === 'opaque') return UNKNOWN_VALUE;
    if (expression.type === 'path') return this.follow(template, expression);
    if (expression.type === 'literal') {
      const origin = { template, start: expression.start + 1, end: expression.end - 1 };
      return { data: expression.value, origin };
    }
    const { name, args } = expression;
    if (name === 'include' || name === 'template') {
      const definition = this.scope.definition(includedName(expression) ?? '');
      return definition ? this.render(definition.template, definition.body) : UNKNOWN_VALUE;
    }
    const values = args.map((arg) => this.evaluate(template, arg));
    return FUNCTIONS.get(name)?.(values, this.scope.to) ?? UNKNOWN_VALUE;
  }

  /** Charts pass the root around under many names, so `Values` is known wherever it stands. */
  private follow(template: Template, { from, keys, start }: Expression & { type: 'path' }): Value {
    if (keys.includes('Values')) return this.lookUp(keys.slice(keys.indexOf('Values') + 1));
    if (keys.includes('KubeVersion')) {
      const { to } = this.scope;
      const [Major, Minor] = to.split('.');
      const parts: Record<string, unknown> = { Major, Minor };
      return { data: parts[keys.at(-1) ?? ''] ?? `v${to}.0`, guarded: true };
    }
    const base = from === '.' ? this.dot(template, start) : this.variable(template, from, start);
    if (keys.length === 0) return base;
    return base.path ? this.lookUp([...base.path, ...keys]) : UNKNOWN_VALUE;
  }

  private lookUp(path: string[]): Value {
    if (path.includes(EACH_ITEM)) return { data: UNKNOWN, overridable: true, path };
    const node = this.scope.values()?.get(...path);
    return { data: node?.toData(), overridable: true, path, origin: node && unquoted(node) };
  }

  /** What a branch makes of its condition: the value itself, or each of its items in turn. */
  private boundBy(template: Template, { keyword, condition }: Branch): Value {
    if (!condition || keyword === 'define' || keyword === 'block') return UNKNOWN_VALUE;
    const value = this.evaluate(template, condition);
    if (keyword !== 'range') return value;
    return value.path ? this.lookUp([...value.path, EACH_ITEM]) : UNKNOWN_VALUE;
  }

  private dot(template: Template, offset: number): Value {
    const branch = template
      .branchesAt(offset)
      .findLast(({ keyword }) => keyword !== 'if' && keyword !== 'else');
    return branch ? this.boundBy(template, branch) : UNKNOWN_VALUE;
  }

  private variable(template: Template, name: string, offset: number): Value {
    const around = template.branchesAt(offset);
    const binder = around.findLast(({ binds }) => binds === name);
    const tests: Value[] = [];
    const earlier = template.assignments.filter((one) => one.name === name && one.end <= offset);
    for (const assignment of earlier.toReversed()) {
      if (binder && assignment.start < binder.start) break;
      const apart = template.branchesAt(assignment.start).filter((one) => !around.includes(one));
      if (assignment.declares && apart.length > 0) continue;
      const taken = apart.map((branch) => this.takes(template, branch));
      tests.push(...taken);
      if (taken.some((test) => truthOf(test) === false)) continue;
      if (taken.some((test) => truthOf(test) === undefined)) return UNKNOWN_VALUE;
      return dependingOn(this.evaluate(template, assignment.expression), tests);
    }
    return binder ? this.boundBy(template, binder) : UNKNOWN_VALUE;
  }
}

function unquoted({ source, start, end }: Node): Span {
  return /["']/.test(source.text.charAt(start))
    ? { start: start + 1, end: end - 1 }
    : { start, end };
}
