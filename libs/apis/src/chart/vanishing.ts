import { routeOf, type Target } from '../target';
import type { Evaluator } from '../template/evaluator';
import { termsOf } from '../template/expression';
import type { Branch, Template } from '../template/syntax';
import type { Note } from '../yaml/editor';
import type { Splice } from '../yaml/source';
import { widened } from './guard';

/** An object that is rendered only where its removed API is served, and so silently goes missing. */
interface Vanishing {
  note: Note;
  /** Brings it back, so that it can be converted. */
  remedy: Splice;
}

function headerIn(text: string, key: string): string {
  return new RegExp(`^${key}: *["']?([\\w./]+)`, 'm').exec(text)?.[1] ?? '';
}

function vanishingIn(template: Template, branch: Branch, target: Target): Vanishing[] {
  const { source } = template;
  const body = source.text.slice(branch.start, branch.end);
  const [api, kind] = [headerIn(body, 'apiVersion'), headerIn(body, 'kind')];
  const route = routeOf(kind, api, target);
  const elsewhere = source.text.slice(0, branch.start) + source.text.slice(branch.end);
  if (!route || 'reason' in route || new RegExp(`${route.to}\\b`).test(elsewhere)) return [];

  const test = (branch.condition ? termsOf(branch.condition) : []).find(
    (term) =>
      term.type === 'call' &&
      term.name === 'Has' &&
      term.args.some((arg) => arg.type === 'literal' && String(arg.value).startsWith(api)),
  );
  if (!test) return [];
  const reason = `${kind}: It is rendered only where ${api} is served, so ${target.to} goes without it. Add a branch for ${route.to}.`;
  const note = { at: { source, start: branch.opener.start }, reason };
  return [{ note, remedy: widened(template, test, route.since) }];
}

export function findVanishing(
  template: Template,
  evaluator: Evaluator,
  target: Target,
): Vanishing[] {
  if (!template.source.text.includes('APIVersions.Has')) return [];
  return template.blocks
    .flatMap(({ branches }) => branches)
    .filter((branch) => evaluator.settles(template, branch) === false)
    .flatMap((branch) => vanishingIn(template, branch, target));
}
