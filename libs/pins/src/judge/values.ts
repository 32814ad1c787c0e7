import type { Mention } from '../mentions';
import { isAboutUpgrades, isCode, isDockerfile, isHcl, isIllustration, isPage } from '../paths';
import { hasPatch } from '../spelling';
import {
  carriesVersion,
  clueOf,
  isTestedFor,
  selectsFromMatrix,
  selectsNextLine,
  shapeOf,
} from './clues';
import {
  hasOwner,
  holderOf,
  isGeneric,
  saysLimit,
  saysParticularUpgrade,
  subjectOfName,
} from './names';
import { SHAPES } from './shapes';
import { judgeUnnamed } from './unnamed';
import { verdict, type Clue, type Verdict } from './verdict';

/** Helm's `kubeVersion` is mostly a floor, and labels describe what others wrote. */
const INCIDENTAL = /^(?:kubeVersion|--kube-version|labels)$/;
/** A tag such as `v1.29.3-windows`, which whoever builds it may not have for every release. */
const VARIANT = /^-[a-z]/;
const MOVING_MARKER = /latest-$/;
const WORKAROUND = /^name: .*\b(?:work.?around|bug|broken)\b/im;
const OPENS_LIST = /\[\s*["']?$/;
const BESIDE_LATEST = /^["']?, *["']?latest\b/;
const ENVIRONMENT_VARIABLE = /^[A-Z\d_]+$/;

/** Whether it is as likely to be behind on purpose, or another product's, as to be a pin. */
function isDoubtful({ path, token, names, before }: Mention, { subject, reason }: Clue): boolean {
  return (
    isCode(path) ||
    isAboutUpgrades(path) ||
    saysParticularUpgrade(names[0] ?? '') ||
    token.separator === '-' ||
    (subject === 'own-patches' && !/envtest/i.test(reason)) ||
    names.some((name) => INCIDENTAL.test(name)) ||
    MOVING_MARKER.test(before)
  );
}

/** How far a value can be trusted for where it stands and what names it. */
function standingOf(mention: Mention, clue: Clue, isShape: boolean): Verdict['standing'] {
  const { path, names, after } = mention;
  const [name = ''] = names;
  if (clue.isWeak || isDoubtful(mention, clue)) return 'if-current';
  if (clue.subject === 'kind-image' && isShape) return 'pin';
  if (isPage(path)) return isShape || subjectOfName(name) ? 'if-recent' : 'if-current';
  if (isShape && clue.subject === 'kubernetes' && VARIANT.test(after)) return 'if-recent';
  if (isShape || isHcl(path) || isDockerfile(path)) return 'pin';
  const isSample = isIllustration(path) && !ENVIRONMENT_VARIABLE.test(name);
  return isSample || name === 'name' || hasOwner(name) ? 'if-recent' : 'pin';
}

/** As in `IMAGE_1_29=…:v1.29.3`, where a new value would belie the name. */
function isNamedForVersion({ names, before, token }: Mention): boolean {
  const version = new RegExp(String.raw`[a-z_]1_?${token.minor}(?!\d)`, 'i');
  // The name of an entry of a matrix is a label, which moves with it.
  const identifiers = names.includes('matrix') ? [before] : [before, ...names];
  return identifiers.some((text) => version.test(text.replace(/[0-9a-f]{12,}/g, '')));
}

/** A name such as `ubuntu-kube-v1.29.3` that no setting holds: one in a stock of machine images. */
function isStockImage(mention: Mention): boolean {
  const { token, before } = mention;
  return carriesVersion(mention) && hasPatch(token) && /^\W*[\w.-]+-\w+-$/.test(before);
}

/** A block of code that a page introduces in the past tense records what was done then. */
function isRecord({ path, lines, line }: Mention): boolean {
  if (!isPage(path)) return false;
  const above = lines.between(line - 15, line - 1);
  const fence = Math.max(
    0,
    above.findLastIndex((text) => /^\s*```/.test(text)),
  );
  const introduction = above.slice(0, fence).findLast((text) => text.trim() !== '');
  return /\b(?:was|were) (?:used|run|created)\b/.test(introduction ?? '');
}

/** Whether a name between the value and its subject, or the one that holds it, makes it a bound. */
function isLimit({ names }: Mention): boolean {
  const telling = names.findIndex((name) => subjectOfName(name) ?? !isGeneric(name));
  return [...names.slice(0, telling + 1), holderOf(names)].some(saysLimit);
}

/** Why a value that is known to be Kubernetes' version is left all the same. */
function obstacleTo(mention: Mention): string | undefined {
  const { names, token, before, after } = mention;
  if (isTestedFor(mention)) return 'a version that is tested for';
  if (names.includes('annotations')) return 'an annotation, which describes and pins nothing';
  if (OPENS_LIST.test(before) && BESIDE_LATEST.test(after)) {
    return 'it is tested next to the latest, so it may be behind on purpose';
  }
  return token.separator === '_' || isNamedForVersion(mention)
    ? 'an identifier carries the version, and other files may refer to it'
    : undefined;
}

/** Judges what a setting, a variable or an argument holds. */
export function judgeValue(mention: Mention): Verdict | undefined {
  const { names, token } = mention;
  if (isLimit(mention) || isRecord(mention)) return undefined;
  if (names.includes('validation')) return verdict('unsure', 'a rule that a version has to pass');
  if (selectsFromMatrix(mention)) {
    return WORKAROUND.test(mention.notes ?? '')
      ? verdict('unsure', 'a condition for a workaround, which may belong to this very version')
      : verdict('if-same', 'a condition that selects an item of the matrix');
  }
  if (names.includes('matrix') && carriesVersion(mention) && /^\w*:\s*$/.test(mention.after)) {
    return verdict('if-same', 'the name of an entry of the matrix');
  }
  const shape = shapeOf(SHAPES, mention, token.suffix);
  const clue = shape ?? (isStockImage(mention) ? undefined : clueOf(mention));
  if (!clue) return isTestedFor(mention) ? undefined : judgeUnnamed(mention);
  if (isTestedFor(mention) && selectsNextLine(mention)) {
    return verdict('if-same', 'a condition that selects the version on the next line');
  }
  const obstacle = obstacleTo(mention);
  if (obstacle) return verdict('unsure', obstacle);
  const { subject, reason } = clue;
  return { subject, reason, standing: standingOf(mention, clue, shape !== undefined) };
}
