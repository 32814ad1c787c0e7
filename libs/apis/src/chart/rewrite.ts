import { swap } from '../object';
import type { Route } from '../target';
import type { Template } from '../template/syntax';
import { dependingOn, type Origin, type Value } from '../template/value';
import type { Note } from '../yaml/editor';
import { NeedsPerson, type Splice } from '../yaml/source';
import type { Chart } from './chart';
import { addBranch, guarded } from './guard';
import type { Site } from './site';

/** The changes that convert one site. */
export interface Rewrite {
  /** With the version changed where the site writes it. */
  inPlace: Splice[];
  /** With the version changed where it comes from, which other sites may share. */
  atOrigin?: { version: Splice; body: Splice[] };
  warnings: Note[];
}

/** The value of the site's `apiVersion`, and what it depends on. */
export function versionOf({ view, manifest }: Site, { evaluator }: Chart): Value {
  const guards = view.template
    .branchesAt(manifest.version.start)
    .filter((branch) => evaluator.settles(view.template, branch))
    .map((branch) => evaluator.takes(view.template, branch));
  return dependingOn(view.evaluate(manifest.version), guards);
}

function editOrigin(origin: Origin, chart: Chart, { from, to }: Route): Splice | undefined {
  const source = origin.template?.source ?? chart.valuesFile;
  const written = source?.text.slice(origin.start, origin.end) ?? '';
  const old = written.replace(/^["']|["']$/g, '');
  const prefix = from.slice(0, -old.length);
  if (!source || prefix + old !== from || !to.startsWith(prefix)) return undefined;
  return {
    source,
    start: origin.start,
    end: origin.end,
    text: written.replace(old, to.slice(prefix.length)),
  };
}

/** A guard whose branch holds nothing but the version gets one more like it. */
function extendGuard(
  template: Template,
  edit: Splice,
  chart: Chart,
  route: Route,
): Splice | undefined {
  const { evaluator } = chart;
  const taken = template.branchesAt(edit.start).at(-1);
  if (!taken || template.source.text.slice(taken.start, taken.end).trim().includes('\n'))
    return undefined;
  const first = taken.block.branches.find(
    ({ keyword, condition }) =>
      keyword === 'if' && condition && evaluator.evaluate(template, condition).guarded,
  );
  return first && addBranch(template, { first, taken }, edit, route.since);
}

function guardAll(splices: Splice[], chart: Chart, route: Route): Splice[] {
  return [...new Set(splices.map(({ source }) => source.path))].flatMap((path) => {
    const own = splices.filter(({ source }) => source.path === path);
    const template = chart.templates.find(({ source }) => source.path === path);
    if (template) return guarded(template, own, route.since);
    const reason = `The chart chooses its API by the cluster, but this can suit only one. Write it for ${route.to}, and drop the guard.`;
    throw new NeedsPerson(own[0] as Splice, reason);
  });
}

/** Throws NeedsPerson where a guard cannot be extended. */
export function rewriteOf(site: Site, chart: Chart): Rewrite {
  const { attempt, manifest } = site;
  const body = attempt?.splices ?? [];
  const route = attempt?.moves ? attempt.route : undefined;
  if (!route) return { inPlace: body, warnings: [] };

  const value = versionOf(site, chart);
  const inPlace = [...body, ...swap(manifest.version, route.to)];
  const edit = value.origin && editOrigin(value.origin, chart, route);
  const reason = `The chart's values can choose another API here, but its fields now suit only ${route.to}.`;
  const warnings = value.overridable && body.length > 0 ? [{ at: manifest.version, reason }] : [];
  if (!value.guarded) return { inPlace, atOrigin: edit && { version: edit, body }, warnings };

  const template = value.origin?.template;
  const version = edit && template && extendGuard(template, edit, chart, route);
  return {
    inPlace: guardAll(inPlace, chart, route),
    atOrigin: version && { version, body: guardAll(body, chart, route) },
    warnings: [],
  };
}
