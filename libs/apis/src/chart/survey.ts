import type { Span } from '@refit/model';
import { conversionOf } from '../conversions';
import { attempt, manifestsIn, titleOf, type Attempt } from '../object';
import { mayGrantExtensions, staleRules } from '../rules';
import { hasLostVersions, isListed, PRERELEASE, type Target } from '../target';
import { isDefinition, type Part, type Template } from '../template/syntax';
import { readingsOf } from '../template/readings';
import { View } from '../template/view';
import type { Note } from '../yaml/editor';
import { UNKNOWN } from '../yaml/markup';
import type { Node } from '../yaml/node';
import { Unreadable } from '../yaml/unreadable';
import { NeedsPerson } from '../yaml/source';
import type { Chart } from './chart';
import { reconciled, refused, type Site } from './site';

export interface Survey {
  sites: Site[];
  left: Note[];
  warnings: Note[];
  /** Objects whose API only rendering would tell. */
  undecided: Note[];
}

const OPEN_VERSION = /apiVersion.*\{\{/;
const VERSION_LINE = /^[ -]*["']?apiVersion["']?\s*:.*/gm;
const KEY = /^[ -]*(\w+):/gm;
const HEADER_KEYS = ['apiVersion', 'kind', 'metadata'];
const KIND_LINE = /^[ -]*["']?kind["']?\s*:\s*["']?(\w*)/gm;

/** Rules out most documents without parsing them. */
function mayMatter(view: View, range: Span): boolean {
  const visible = view.visible(range);
  function written(match: RegExpExecArray): string {
    const start = range.start + match.index;
    return view.source.text.slice(start, start + match[0].length);
  }
  const versions = [...visible.matchAll(VERSION_LINE)].map(written);
  const kinds = [...visible.matchAll(KIND_LINE)];
  const isGuarded = view.source.text.slice(range.start, range.end).includes('APIVersions.Has');
  if (versions.length > 0 && mayGrantExtensions(visible)) return true;
  return (
    (isGuarded || versions.some((line) => line.includes('{{') || PRERELEASE.test(line))) &&
    kinds.some((match) => isListed(match[1] ?? '') || written(match).includes('{{'))
  );
}

/** Signs that the template does more than was read from it. */
function doubtAbout(
  { view, manifest: { node, kind } }: Site,
  { splices, moves }: Attempt,
): Note | undefined {
  const conversion = moves ? conversionOf(kind) : undefined;
  if (!conversion) return undefined;
  if (splices.length > 0 && node.get('kind')?.isTemplated) {
    return {
      at: node,
      reason: 'The values choose the kind, and each converts differently. Convert it by hand.',
    };
  }
  if (view.fills(node) && node.ownFields.every(({ key }) => HEADER_KEYS.includes(key))) {
    return { at: node, reason: 'Its body comes from elsewhere. Convert it by hand.' };
  }
  const { source } = view;
  const range = { start: node.field('spec')?.start ?? node.end, end: node.end };
  for (const { 1: key = '', index } of view.visible(range).matchAll(KEY)) {
    const start = range.start + index;
    const line = { start: source.lineStart(start), end: source.lineEnd(start) };
    const isEdited = splices.some((one) => one.start < line.end && one.end > line.start);
    if (conversion.obsolete?.includes(key) && !isEdited) {
      return {
        at: { source, start },
        reason: `Refit cannot tell where this ${key} ends up. Convert it by hand.`,
      };
    }
  }
  return undefined;
}

/** Finds the objects in a chart's templates, and tries to convert each. */
export class Surveyor {
  readonly survey: Survey = { sites: [], left: [], warnings: [], undecided: [] };

  constructor(
    private readonly chart: Chart,
    private readonly target: Target,
  ) {}

  visit(template: Template): void {
    const definitions = template.blocks.filter(isDefinition).flatMap(({ branches }) => branches);
    for (const { parts } of [template, ...definitions]) {
      const text = template.source.text.slice(parts[0]?.start, parts.at(-1)?.end);
      const isSuspect =
        OPEN_VERSION.test(text) || PRERELEASE.test(text) || mayGrantExtensions(text);
      if (isSuspect && text.includes('kind')) this.visitParts(template, parts);
    }
  }

  private visitParts(template: Template, parts: Part[]): void {
    const view = new View(template, parts, this.chart);
    for (const range of view.documents.filter((document) => mayMatter(view, document))) {
      try {
        this.visitDocument(view, range);
      } catch (error) {
        if (error instanceof NeedsPerson)
          this.survey.undecided.push({ at: error.at, reason: error.message });
        else if (error instanceof Unreadable && error.finding.path === template.source.path)
          this.noteUnreadable(view, range, error);
        else throw error;
      }
    }
  }

  private noteUnreadable(view: View, range: Span, { offset }: Unreadable): void {
    const reason = 'Refit cannot read this template as YAML. Check its API by hand.';
    const isSuspect = PRERELEASE.test(view.visible(range));
    (isSuspect ? this.survey.left : this.survey.undecided).push({
      at: { source: view.source, start: offset },
      reason,
    });
  }

  private visitDocument(whole: View, range: Span): void {
    const choices = readingsOf(whole, range).map(({ view, root }) => ({
      view,
      sites: this.sitesIn(view, root),
    }));
    this.survey.sites.push(...reconciled(choices));
  }

  private sitesIn(view: View, root: Node): Site[] {
    this.chart.forgetHoles();
    const kind = root.get('kind');
    if (kind?.value === UNKNOWN && PRERELEASE.test(root.get('apiVersion')?.text ?? 'v1beta1')) {
      this.survey.undecided.push({
        at: kind,
        reason: 'Refit cannot tell the kind. Check its API by hand.',
      });
    }
    return manifestsIn(root).map((manifest) => {
      const site = this.try({ view, manifest });
      if (manifest.version.value === UNKNOWN && hasLostVersions(manifest.kind, this.target.to)) {
        const reason = `${titleOf(manifest)}: Refit cannot tell which API this is. Check that ${this.target.to} serves it.`;
        this.survey.undecided.push({ at: manifest.version, reason });
      }
      for (const { at, reason } of staleRules(manifest.node, this.target)) {
        this.survey.warnings.push({ at, reason: `${titleOf(manifest)}: ${reason}` });
      }
      return site;
    });
  }

  private try(site: Site): Site {
    this.chart.forgetHoles();
    const tried = attempt(site.manifest, this.target);
    if (!tried || tried.refusal) return { ...site, attempt: tried };
    const warnings = [...tried.warnings, ...this.chart.openHoles];
    const doubt = doubtAbout(site, tried);
    return doubt ? refused(site, doubt) : { ...site, attempt: { ...tried, warnings } };
  }
}
