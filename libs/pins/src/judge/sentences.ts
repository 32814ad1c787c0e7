import type { Mention } from '../mentions';
import { isAboutUpgrades, isPage } from '../paths';
import { findTokens } from '../spelling';
import type { Verdict } from './verdict';
import {
  CURRENT,
  defaultIn,
  HISTORY,
  OTHER_VERSIONS,
  PRODUCT,
  sentenceAround,
  settingIn,
} from './wording';

/** After the version, only a passive says that it is in use. "Kubernetes 1.29 supports" does not. */
const PASSIVE = /^(?:[\s\d.,&/–vx-]|and|or|to|through|clusters?)*(?:\b(?:is|are|by|as)\b|\()/;
const STATES_VERSION = /\bversion is[\s:]*$/i;
const ABOUT_RELEASE = /\b(?:release|version) v?\d+\.\d+\S* (?:supports|is|requires|works)\b/i;
const RELEASE_HEADING = /\bv\d+\.\d|\d\.\d+\.\d|\bto v?\d+\.\d/;
const KUBERNETES = /kubernetes|k8s/i;
const LEADS_TO_VERSION = /\b(?:against|on|with|versions?|is|are):?[\s,]*(?:and |or )?$/i;
const INLINE_CODE = /`(?:[^`]* )?([\w-]+)=["']?$/;
/** What follows the version in the title of a link, as in "Kubernetes 1.28 Sidecars". */
const FEATURE = /^:? [A-Z][a-z]/;
const BULLET = /^\s*[*+-] /;
const REQUIREMENTS = /support|requir|prereq|compatib|tested/i;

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

/** Tells a sentence about the version in use from one about the past, a bound or an example. */
export function judgeSentence(mention: Mention): Verdict | undefined {
  const [opening, closing] = sentenceAround(mention);
  const isBareItem = /^[\s*+,-]*$/.test(opening) && !/[a-z]{3}.*[a-z]{3}/i.test(closing);
  const lead = isBareItem ? introduction(mention) : opening;
  const sentence = `${lead} ${closing}`;
  const isImplied = KUBERNETES.test(sentence) && (isBareItem || LEADS_TO_VERSION.test(opening));
  const assigned = settingIn(INLINE_CODE, mention) ?? defaultIn(mention, opening);
  if (!PRODUCT.test(opening) && !isImplied && !assigned) return undefined;
  const clause = sentence.replace(/.*, but /, '');
  if (HISTORY.test(clause) || mention.token.separator !== '.') return undefined;
  if (assigned) return assigned;
  if (isAboutRelease(mention) || isAboutUpgrades(mention.path)) return undefined;

  const isSeveral = findTokens(mention.before + mention.after).some(({ major }) => major === 1);
  const subject = /kubectl\W*$/i.test(opening) ? 'kubectl' : 'kubernetes';
  if (FEATURE.test(closing) && mention.before.includes('[')) return undefined;
  if (
    STATES_VERSION.test(lead) ||
    CURRENT.test(isSeveral || PASSIVE.test(closing) ? sentence : lead) ||
    isRequirement(mention, opening, closing)
  ) {
    return { subject, standing: 'if-current', reason: 'a sentence on the version in use' };
  }
  return { subject, standing: 'if-same', reason: 'a sentence that may be on the version in use' };
}
