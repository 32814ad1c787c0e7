import type { Mention } from '../mentions';
import { isAboutUpgrades, isCode, isDockerfile, isHcl, isIllustration, isPage } from '../paths';
import { hasPatch } from '../spelling';
import {
  carriesVersion,
  clueOf,
  isInUrl,
  isKey,
  isTestedFor,
  selectsNextLine,
  shapeOf,
} from './clues';
import { judgeConstant } from './constants';
import {
  hasOwner,
  holderOf,
  isGeneric,
  saysLimit,
  saysParticularUpgrade,
  saysVersion,
  subjectOfName,
  wordsOf,
} from './names';
import { DOC_LINKS, SHAPES } from './shapes';
import { isPastRow, judgeCell } from './tables';
import type { Clue, Verdict } from './verdict';
import { isBound, isRecord, judgeComment, judgeSentence } from './wording';

const OLD_API = /^\S*#\S*(?:alpha|beta)\d/;
/** Helm's `kubeVersion` is mostly a floor, and annotations describe what others wrote. */
const INCIDENTAL = /^(?:kubeVersion|--kube-version|annotations|labels)$/;
const MOVING_MARKER = /latest-$/;
const SELECTS_FROM_MATRIX = /matrix\.[\w.-]*(?:k8s|kube)[\w.-]* *[=!]= *['"]$/i;
const NODE_WORDS = ['ami', 'eks', 'node', 'release'];
const BESIDE_LATEST = /^["']?, *["']?latest\b/;
const ENVIRONMENT_VARIABLE = /^[A-Z\d_]+$/;
const PRERELEASE = /^-(?:alpha|beta|rc|dev|snapshot)/i;

function unsure(reason: string): Verdict {
  return { subject: 'kubernetes', standing: 'unsure', reason };
}

/** A value that nothing names can still repeat what the pins say. */
function judgeUnnamed(mention: Mention): Verdict | undefined {
  const {
    names: [name = ''],
    token,
    before,
    path,
  } = mention;
  const subject = 'kubernetes';
  if (token.suffix.startsWith('-eksbuild'))
    return unsure('an EKS add-on, whose build has to be looked up');
  if (/^-20\d{6}$/.test(token.suffix) && wordsOf(name).some((word) => NODE_WORDS.includes(word)))
    return unsure('a node image, whose release has to be looked up');
  if (carriesVersion(mention) && hasPatch(token)) {
    return { subject, standing: 'if-same', reason: 'a name that carries the version' };
  }
  if (isInUrl(mention) || /\/[\w.-]+:$|release[-/]$/.test(before)) return undefined;
  if (token.digest && wordsOf(name).includes('node')) {
    return { subject: 'kind-image', standing: 'if-current', reason: 'a node image' };
  }
  if (carriesVersion(mention) && !hasPatch(token) && token.separator !== '_') {
    return { subject, standing: 'if-current', reason: 'a name that carries the version' };
  }
  const isUsedOtherwise = mention
    .uses?.()
    .some(({ names: [user = ''] }) => saysVersion(user) && !isGeneric(user));
  if (isUsedOtherwise && !isKey(mention)) return undefined;
  if (isKey(mention) || isGeneric(name) || /^versions?|by_?version$/i.test(name)) {
    return { subject, standing: 'if-window', reason: 'it repeats the versions of other pins' };
  }
  if (saysVersion(name) || isCode(path)) return undefined;
  return { subject, standing: 'if-same', reason: 'a version on the same minor as the pins' };
}

/** How far a value can be trusted for where it stands and what names it. */
function standingOf(
  mention: Mention,
  { subject, reason, isWeak }: Clue,
  isShape: boolean,
): Verdict['standing'] {
  const { path, token, names, before } = mention;
  const [name = ''] = names;
  const isIncidental = names.some((outer) => INCIDENTAL.test(outer)) || MOVING_MARKER.test(before);
  const isCompanion = subject === 'own-patches' && !/envtest/i.test(reason);
  if (
    isWeak ||
    isCode(path) ||
    isAboutUpgrades(path) ||
    saysParticularUpgrade(name) ||
    token.separator === '-' ||
    isCompanion ||
    isIncidental
  )
    return 'if-current';
  if (isPage(path)) return isShape || subjectOfName(name) ? 'if-recent' : 'if-current';
  if (isShape || isHcl(path) || isDockerfile(path)) return 'pin';
  const isSample = isIllustration(path) && !ENVIRONMENT_VARIABLE.test(name);
  return isSample || name === 'name' || hasOwner(name) ? 'if-recent' : 'pin';
}

/** As in `IMAGE_1_29=…:v1.29.3`, where a new value would belie the name. */
function isNamedForVersion({ names, before, token }: Mention): boolean {
  const version = new RegExp(String.raw`[a-z_]1_?${token.minor}(?!\d)`, 'i');
  return [before, ...names].some((text) => version.test(text.replace(/[0-9a-f]{12,}/g, '')));
}

/** A name such as `ubuntu-kube-v1.29.3` that no setting holds: one in a stock of machine images. */
function isStockImage(mention: Mention): boolean {
  const { token, before } = mention;
  return carriesVersion(mention) && hasPatch(token) && /^\W*[\w.-]+-\w+-$/.test(before);
}

function judgeValue(mention: Mention): Verdict | undefined {
  const { names, token } = mention;
  const telling = names.findIndex((name) => subjectOfName(name) ?? !isGeneric(name));
  const own = [...names.slice(0, telling + 1), holderOf(names)];
  if (own.some(saysLimit) || isRecord(mention)) return undefined;
  if (names.includes('validation')) return unsure('a rule that a version has to pass');
  if (SELECTS_FROM_MATRIX.test(mention.before)) {
    return {
      subject: 'kubernetes',
      standing: 'if-same',
      reason: 'a condition that selects an item of the matrix',
    };
  }
  if (
    BESIDE_LATEST.test(mention.after) &&
    !/\d/.test(mention.before.replace(/.*\[/, '')) &&
    clueOf(mention)
  ) {
    return unsure('it is tested next to the latest, so it may be behind on purpose');
  }
  const shape = shapeOf(SHAPES, mention, token.suffix);
  const clue = shape ?? (isStockImage(mention) ? undefined : clueOf(mention));
  if (!clue) return isTestedFor(mention) ? undefined : judgeUnnamed(mention);
  if (isTestedFor(mention) && selectsNextLine(mention)) {
    const reason = 'a condition that selects the version on the next line';
    return { subject: 'kubernetes', standing: 'if-same', reason };
  }
  if (isTestedFor(mention)) return unsure('a version that is tested for');
  if (token.separator === '_' || isNamedForVersion(mention)) {
    return unsure('an identifier carries the version, and other files may refer to it');
  }
  const { subject, reason } = clue;
  return { subject, reason, standing: standingOf(mention, clue, shape !== undefined) };
}

function judgeDocLink({ before, after, path }: Mention, { subject, reason }: Clue): Verdict {
  if (OLD_API.test(after)) return unsure('a link to an API that a later release may lack');
  const link = before.slice(before.lastIndexOf('//')) + after.replace(/\s.*/, '');
  const isReference = link.includes('/kubernetes-api/') && !isCode(path);
  return { subject, reason, standing: isReference ? 'pin' : 'if-current' };
}

function judgeProse(mention: Mention): Verdict | undefined {
  const shape = shapeOf(SHAPES, mention, mention.token.suffix);
  if (!shape && isInUrl(mention)) {
    return {
      subject: 'kubernetes',
      standing: 'if-same',
      reason: 'a link that carries the version next to it',
    };
  }
  if (!shape) return judgeSentence(mention);
  return { subject: shape.subject, reason: shape.reason, standing: 'if-current' };
}

/** Weighs what a mention's own file says. Undefined where it is plainly no pin. */
export function judgeMention(mention: Mention): Verdict | undefined {
  const constant = judgeConstant(mention);
  if (constant) return constant;
  if (mention.role === 'dependency') return undefined;
  const link = shapeOf(DOC_LINKS, mention);
  if (link) return judgeDocLink(mention, link);
  if (isBound(mention) || isPastRow(mention) || PRERELEASE.test(mention.token.suffix))
    return undefined;
  switch (mention.role) {
    case 'value':
      return judgeValue(mention);
    case 'prose':
      return judgeProse(mention);
    case 'table':
      return judgeCell(mention);
    case 'comment':
      return judgeComment(mention);
    case 'output':
      return {
        subject: 'kubernetes',
        standing: 'if-same',
        reason: 'sample output that shows a pin',
      };
  }
}
