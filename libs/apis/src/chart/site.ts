import type { Attempt, Manifest } from '../object';
import type { View } from '../template/view';
import type { Note } from '../yaml/editor';

/** An object that a template writes. */
export interface Site {
  view: View;
  manifest: Manifest;
  /** Absent when nothing is due. */
  attempt?: Attempt;
}

/** The sites of one reading of a document. */
interface Choice {
  view: View;
  sites: Site[];
}

const DISAGREEMENT =
  'The values choose among forms of it that share some fields but convert differently. Convert it by hand.';

export function refused(site: Site, refusal: Note): Site {
  const { manifest } = site;
  return { ...site, attempt: { manifest, moves: false, splices: [], warnings: [], refusal } };
}

/** Whether `other` makes each change of `choice` that falls in text that both show. */
function agrees(choice: Choice, other: Choice): boolean {
  const theirs = other.sites.flatMap(({ attempt }) => attempt?.splices ?? []);
  return choice.sites
    .flatMap(({ attempt }) => attempt?.splices ?? [])
    .filter(({ source, start }) => source !== choice.view.source || other.view.shows(start))
    .every(({ start, text }) => theirs.some((one) => one.start === start && one.text === text));
}

/** Readings that share an `apiVersion` line are converted together, or not at all. */
function merged([first, ...others]: Site[]): Site[] {
  if (!first?.attempt) return first ? [first] : [];
  const attempts = [first, ...others].map(({ attempt }) => attempt);
  const refusal = attempts.find((attempt) => attempt?.refusal)?.refusal;
  if (refusal) return [refused(first, refusal)];
  if (attempts.some((attempt) => attempt?.route?.to !== first.attempt?.route?.to)) {
    return [refused(first, { at: first.manifest.version, reason: DISAGREEMENT })];
  }
  const splices = attempts.flatMap((attempt) => attempt?.splices ?? []);
  const warnings = attempts.flatMap((attempt) => attempt?.warnings ?? []);
  return [{ ...first, attempt: { ...first.attempt, splices, warnings } }];
}

/** One site for each `apiVersion` line, from all the readings of a document. */
export function reconciled(choices: Choice[]): Site[] {
  const isAgreed = choices.every((choice) => choices.every((other) => agrees(choice, other)));
  const sites = choices
    .flatMap((choice) => choice.sites)
    .map((site) => {
      const isFine = isAgreed || !site.attempt || site.attempt.refusal;
      return isFine ? site : refused(site, { at: site.manifest.version, reason: DISAGREEMENT });
    });
  const lines = new Set(sites.map(({ manifest }) => manifest.version.start));
  return [...lines].flatMap((start) => {
    const sharing = sites.filter(({ manifest }) => manifest.version.start === start);
    // Those in which something is due come first, so that one without cannot hide them.
    return merged(sharing.sort((a, b) => Number(!a.attempt) - Number(!b.attempt)));
  });
}
