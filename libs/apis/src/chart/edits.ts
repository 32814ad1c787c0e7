import { titleOf } from '../object';
import { changesOf, unsureOf, type TreeResult } from '../report';
import { hasLostVersions, type Target } from '../target';
import { termsOf } from '../template/expression';
import { convertedOf } from '../text';
import type { Note } from '../yaml/editor';
import { NeedsPerson, type Splice } from '../yaml/source';
import type { Chart } from './chart';
import { rewriteOf, versionOf, type Rewrite } from './rewrite';
import { refused, type Site } from './site';
import { Surveyor } from './survey';

export interface ChartEdits extends TreeResult {
  undecided: TreeResult['warnings'];
  /** Paths of the values that are off by default and keep a converted object from rendering. */
  switches: string[][];
}

export interface Limits {
  mayChange(path: string): boolean;
  /** Templates to leave as they are, and why. */
  excluded: Map<string, string>;
}

type Planned = Site & { rewrite?: Rewrite };

function plan(site: Site, chart: Chart, { mayChange, excluded }: Limits): Planned {
  const { attempt, manifest, view } = site;
  if (!attempt || attempt.refusal) return site;
  const exclusion = excluded.get(view.source.path);
  if (exclusion) return refused(site, { at: manifest.version, reason: exclusion });
  try {
    const rewrite = rewriteOf(site, chart);
    const outside = rewrite.inPlace.find(({ source }) => !mayChange(source.path));
    if (!outside) return { ...site, rewrite };
    const reason = `It needs a change in ${outside.source.path} too. Convert the two together.`;
    return refused(site, { at: manifest.version, reason });
  } catch (error) {
    if (!(error instanceof NeedsPerson)) throw error;
    return refused(site, { at: error.at, reason: error.message });
  }
}

/** Objects that take fields from one value or named template must not each add their own to it. */
function unlessClashing(site: Site, sites: Site[]): Site {
  const others = sites
    .filter((other) => other !== site)
    .flatMap(({ attempt }) => attempt?.splices ?? []);
  const shared = site.attempt?.splices.filter(
    ({ source }) => source.path !== site.view.source.path,
  );
  const clash = shared?.find((own) =>
    others.some(
      ({ source, start, text }) =>
        source.path === own.source.path && start === own.start && text !== own.text,
    ),
  );
  const reason = 'Another object uses this too, and needs another change. Give each its own.';
  return clash ? refused(site, { at: clash, reason }) : site;
}

/** A named template or a value changes only if each object that takes its API from it agrees. */
function splicesOf(site: Planned, all: Planned[], chart: Chart, limits: Limits): Splice[] {
  const { inPlace = [], atOrigin } = site.rewrite ?? {};
  if (!atOrigin || !limits.mayChange(atOrigin.version.source.path)) return inPlace;
  const { origin } = versionOf(site, chart);
  const isAgreed = all.every((other) => {
    const theirs = versionOf(other, chart).origin;
    const isShared = theirs?.start === origin?.start && theirs?.template === origin?.template;
    return !isShared || other.rewrite?.atOrigin?.version.text === atOrigin.version.text;
  });
  return isAgreed ? [...atOrigin.body, atOrigin.version] : inPlace;
}

function switchesOf({ view: { template }, manifest }: Site, chart: Chart): string[][] {
  return template
    .branchesAt(manifest.version.start)
    .flatMap(({ condition }) => (condition ? termsOf(condition) : []))
    .filter(({ type }) => type === 'path')
    .map((term) => chart.evaluator.evaluate(template, term))
    .flatMap(({ data, path }) =>
      path && (data === false || /^enabled?$|^create$/.test(path.at(-1) ?? '')) ? [path] : [],
    );
}

/** Right on a cluster, and so left alone, but wrong for those who apply `helm template`'s output. */
function clusterOnly(site: Site, chart: Chart, { to }: Target): Note[] {
  const { kind, version } = site.manifest;
  if (site.attempt || !hasLostVersions(kind, to) || !versionOf(site, chart).needsCluster) return [];
  const reason = `Its guard selects ${version.text} on a cluster, but helm template does so only with --api-versions.`;
  return [{ at: version, reason }];
}

function titled({ manifest }: Site, notes: Note[]): TreeResult['warnings'] {
  return notes.map(({ at, reason }) => unsureOf({ at, reason: `${titleOf(manifest)}: ${reason}` }));
}

/** Works out every change to a chart's templates and values. Throws NeedsPerson if two collide. */
export function editChart(chart: Chart, target: Target, limits: Limits): ChartEdits {
  const surveyor = new Surveyor(chart, target);
  for (const template of chart.templates) surveyor.visit(template);
  const { survey } = surveyor;
  const own = survey.sites
    .filter(({ view }) => limits.mayChange(view.source.path))
    .map((site) => plan(unlessClashing(site, survey.sites), chart, limits));
  const all = [...own, ...survey.sites.filter(({ view }) => !limits.mayChange(view.source.path))];
  const done = own.filter(({ rewrite }) => rewrite);

  function inScope(notes: Note[]): TreeResult['warnings'] {
    return notes.map(unsureOf).filter(({ path }) => limits.mayChange(path));
  }
  return {
    files: changesOf(done.flatMap((site) => splicesOf(site, all, chart, limits))),
    converted: done.flatMap(({ attempt, view }) =>
      attempt ? [{ path: view.source.path, ...convertedOf(attempt) }] : [],
    ),
    left: [
      ...inScope(survey.left),
      ...own.flatMap((site) => titled(site, site.attempt?.refusal ? [site.attempt.refusal] : [])),
    ],
    warnings: [
      ...inScope(survey.warnings),
      ...own.flatMap((site) => titled(site, clusterOnly(site, chart, target))),
      ...done.flatMap((site) =>
        titled(site, [...(site.attempt?.warnings ?? []), ...(site.rewrite?.warnings ?? [])]),
      ),
    ],
    undecided: inScope(survey.undecided),
    switches: done.flatMap((site) => switchesOf(site, chart)),
  };
}
