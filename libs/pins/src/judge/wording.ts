import type { Mention } from '../mentions';
import { isPage } from '../paths';
import { findTokens } from '../spelling';
import { saysLimit, saysVersion, subjectOfName } from './names';
import type { Verdict } from './verdict';

function anyOf(...groups: string[]): RegExp {
  return new RegExp(String.raw`\b(?:${groups.join('|')})\b`, 'i');
}

const OTHER_VERSIONS = /(?<![\w.])v?\d+\.\d+[\w.+*-]*/g;
const MARKUP = /[*_`"']|<\/?\w+>|\]\([^)]*\)|[[\]]/g;

const SENTENCE_END = /(?<!e\.g|i\.e)[.!?] +(?=[A-Z])/;

const COMPARED =
  /(?:[<>≥≤]=?|~>|&[gl]t;=?)\s*["'`]?$|[\s"'][~^]$|\b(?:pre|before|after|since|until)[-_](?:k8s[-_]|kube\w*[-_])?$/;
const NOT_COMPARED = /(?:[-=]>|<\/?[\w.-]+\/?>|^\s*>)\s*["'`]?$/;
const OPEN_ENDED =
  /^[`*_"']*(?:\+(?!\w)|%2B|\s*\(?(?:or|and|&) (?:any )?(?:later|newer|higher|above|greater|up\b|beyond|earlier|older|lower|below|before|onwards?|more)|\s+onwards?)/i;
/** Words of the past or the future, of a bound, a condition or an example. */
const HISTORY = anyOf(
  'since|as of|prior|starting|started|beginning|before|after|until|was|were|no longer|will be',
  'ran|ends|ended|end.of.life|EOL',
  String.raw`(?:introduc|deprecat|remov|graduat|dropp|upgrad|migrat)\w+|added|fixed|available`,
  'at least|minimum|minimal|older|newer|greater|higher|lower|earlier|later|above|below|alpha|beta|GA|bug|feature',
  String.raw`todo|once|when|if|only|not|e\.g|i\.e|for example|for instance|such as`,
);
const CURRENT = anyOf(
  'support(?:s|ed)?|test(?:s|ed|ing)?|requires?|validated|verified|compatible|works',
  'current(?:ly)?|defaults?|uses|using|runs|running|built|targets?|creates?|provisions?|version is',
);
/** After the version, only a passive says that it is in use. "Kubernetes 1.29 supports" does not. */
const PASSIVE = /^(?:[\s\d.,&/–vx-]|and|or|to|through|clusters?)*(?:\b(?:is|are|by|as)\b|\()/;
const ABOUT_RELEASE = /\b(?:release|version) v?\d+\.\d+\S* (?:supports|is|requires|works)\b/i;
const RELEASE_HEADING = /\bv\d+\.\d|\d\.\d+\.\d|\bto v?\d+\.\d/;
const KUBERNETES = /kubernetes|k8s/i;
const LEADS_TO_VERSION = /\b(?:against|on|with|versions?|is|are):?[\s,]*(?:and |or )?$/i;
const COMMENTED_OUT = /^\s*(?:#|\/\/)\s*(?:export +)?([\w.-]+) *[:?]?[=:] *["']?$/;
const INLINE_CODE = /`(?:[^`]* )?([\w-]+)=["']?$/;
const DEFAULT = /\bdefaults?(?: to| is|:)? *$/i;
const ABOUT_VERSION = /(?:kubernetes|k8s|eks|gke|aks)(?:[ _-](?:api|cluster))?[ _-]version/i;
/** What follows the version in the title of a link, as in "Kubernetes 1.28 Sidecars". */
const FEATURE = /^:? [A-Z][a-z]/;
const BULLET = /^\s*[*+-] /;
const REQUIREMENTS = /support|requir|prereq|compatib|tested/i;
const PRODUCT =
  /\b(?:kubernetes|k8s|kubectl|eks|gke|aks)(?:[\s:(,-]+(?:clusters?|versions?|releases?|minor|server|api|is|are|of|from|between|to|through|and|or|\(s\)))*[\s:(,/–-]*$/i;

/** A bound, such as `>= 1.21` or "1.21 or later". */
export function isBound({ before, after, lines, line, role, names }: Mention): boolean {
  // An updater's ceiling holds it to the version in use.
  if (names[0] === 'allowedVersions' && /<= *$/.test(before)) return false;
  const continued =
    role === 'prose' ? `${after} ${lines.at(line + 1).replace(/^[\s>]+/, '')}` : after;
  return (COMPARED.test(before) && !NOT_COMPARED.test(before)) || OPEN_ENDED.test(continued);
}

/** The lines above that a wrapped sentence started on. */
function wrappedOver({ lines, line, role }: Mention): string {
  const above = lines.between(line - 3, line - 1);
  const isWrapped =
    role === 'prose' && /^\s*[\w`(]/.test(lines.at(line)) && !/^\s*\d+\. /.test(lines.at(line));
  return isWrapped
    ? above.slice(above.findLastIndex((text) => !/^[^#]*[\w,]$/.test(text)) + 1).join(' ')
    : '';
}

function sentenceAround(mention: Mention): [string, string] {
  const opening =
    `${wrappedOver(mention)} ${mention.before}`.replace(MARKUP, '').split(SENTENCE_END).at(-1) ??
    '';
  const closing = mention.after.replace(MARKUP, '').split(/[.!?](?: |$)|, but /)[0] ?? '';
  return [opening.replace(OTHER_VERSIONS, ''), closing];
}

/** The line that introduces the list which a bare item belongs to. */
function introduction({ lines, line }: Mention): string {
  return lines.between(line - 12, line - 1).findLast((text) => /[a-z]{3}/i.test(text)) ?? '';
}

/** A bullet, or a line under a heading of requirements, that is little more than the version. */
function isRequirement({ before, notes = '' }: Mention, opening: string, closing: string): boolean {
  const rest = opening.replace(PRODUCT, '').replace(/^[\s*+-]*(?:an? )?/i, '');
  const isShort = rest === '' && closing.replace(OTHER_VERSIONS, '').length < 24;
  return isShort && (REQUIREMENTS.test(notes) || BULLET.test(before));
}

/** What is said of one release of the project, or under its heading, stays true of that release. */
function isAboutRelease({ before, notes = '', path }: Mention): boolean {
  const isUnderRelease = isPage(path) && RELEASE_HEADING.test(notes) && !KUBERNETES.test(notes);
  return isUnderRelease || ABOUT_RELEASE.test(before);
}

/** A setting of the Kubernetes version that `lead` finds the name of, quoted in other text. */
function settingIn(lead: RegExp, { before }: Mention): Verdict | undefined {
  const name = lead.exec(before)?.[1] ?? '';
  const subject = saysVersion(name) && !saysLimit(name) ? subjectOfName(name) : undefined;
  return subject && { subject, standing: 'if-current', reason: `named ${name}` };
}

/** Tells a sentence about the version in use from one about the past, a bound or an example. */
export function judgeSentence(mention: Mention): Verdict | undefined {
  const [opening, closing] = sentenceAround(mention);
  const isBareItem = /^[\s*+,-]*$/.test(opening) && !/[a-z]{3}.*[a-z]{3}/i.test(closing);
  const lead = isBareItem ? introduction(mention) : opening;
  const sentence = `${lead} ${closing}`;
  const isImplied = KUBERNETES.test(sentence) && (isBareItem || LEADS_TO_VERSION.test(opening));
  const assigned = settingIn(INLINE_CODE, mention);
  if (!PRODUCT.test(opening) && !isImplied && !assigned) return undefined;
  const clause = sentence.replace(/.*, but /, '');
  if (HISTORY.test(clause) || mention.token.separator !== '.') return undefined;
  if (assigned) return assigned;
  if (isAboutRelease(mention)) return undefined;

  const subject = /kubectl\W*$/i.test(opening) ? 'kubectl' : 'kubernetes';
  if (FEATURE.test(closing) && mention.before.includes('[')) return undefined;
  if (
    CURRENT.test(PASSIVE.test(closing) ? sentence : lead) ||
    isRequirement(mention, opening, closing)
  ) {
    return { subject, standing: 'if-current', reason: 'a sentence on the version in use' };
  }
  return { subject, standing: 'if-same', reason: 'a sentence that may be on the version in use' };
}

/** A comment is a pin only where it repeats the pin that it describes. */
export function judgeComment(mention: Mention): Verdict | undefined {
  const assigned = settingIn(COMMENTED_OUT, mention);
  if (assigned) return assigned;
  const [opening, closing] = sentenceAround(mention);
  const isAlone = findTokens(mention.before + mention.after).length === 0;
  if (isAlone && DEFAULT.test(opening) && ABOUT_VERSION.test(mention.before)) {
    return { subject: 'kubernetes', standing: 'if-current', reason: 'a comment on the default' };
  }
  if (HISTORY.test(opening + closing) || !(PRODUCT.test(opening) || /(?:#|\/\/)\s*$/.test(opening)))
    return undefined;
  return {
    subject: 'kubernetes',
    standing: 'if-same',
    reason: 'a comment that repeats the pin next to it',
  };
}

/** A block of code that a page introduces in the past tense records what was done then. */
export function isRecord({ path, lines, line }: Mention): boolean {
  if (!isPage(path)) return false;
  const above = lines.between(line - 15, line - 1);
  const fence = Math.max(
    0,
    above.findLastIndex((text) => /^\s*```/.test(text)),
  );
  const introduction = above.slice(0, fence).findLast((text) => text.trim() !== '');
  return /\b(?:was|were) (?:used|run|created)\b/.test(introduction ?? '');
}
