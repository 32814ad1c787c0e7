import type { Mention } from '../mentions';
import { findTokens } from '../spelling';
import { saysLimit, saysVersion, subjectOfName } from './names';
import type { Verdict } from './verdict';

function anyOf(...groups: string[]): RegExp {
  return new RegExp(String.raw`\b(?:${groups.join('|')})\b`, 'i');
}

export const OTHER_VERSIONS = /(?<![\w.])v?\d+\.\d+[\w.+*-]*/g;
const MARKUP = /[*_`"']|<\/?\w+>|\]\([^)]*\)|[[\]]/g;
const SENTENCE_END = /(?<!e\.g|i\.e)[.!?] +(?=[A-Z])/;

/** Words of the past or the future, of a bound, a condition or an example. */
export const HISTORY = anyOf(
  'since|as of|prior|starting|started|beginning|before|after|until|was|were|no longer|will be',
  'ran|ends|ended|end.of.life|EOL|became|becomes|landed|arrived|had|did|used to',
  '(?:on|off|enabled|disabled) by default|broken|breaks|happened|occurred|regression|workaround',
  'originally|previously|formerly|initially|ago|at (?:the|that) time(?! of writing)|last (?:year|month|week)',
  String.raw`(?:in|during|on)(?: \w+){0,2},? 20\d\d(?![\w.])`,
  String.raw`(?:introduc|deprecat|remov|graduat|dropp|upgrad|migrat)\w+|added|fixed|available`,
  'at least|minimum|minimal|older|newer|greater|higher|lower|earlier|later|above|below|alpha|beta|GA|bug|feature',
  String.raw`todo|once|when|if|only|not|e\.g|i\.e|for example|for instance|such as`,
);
/** Words of what is in use now. */
export const CURRENT = anyOf(
  'support(?:s|ed)?|test(?:s|ed|ing)?|requires?|validated|verified|compatible|works',
  'current(?:ly)?|defaults?|uses|using|runs|running|built|targets?|creates?|provisions?',
);
/** Ends the words before a version of Kubernetes. */
export const PRODUCT =
  /\b(?:kubernetes|k8s|kubectl|eks|gke|aks)(?:[\s:(,-]+(?:clusters?|versions?|releases?|minor|server|api|is|are|of|from|between|to|through|and|or|\(s\)))*[\s:(,/–-]*$/i;
const DEFAULT = /\bdefaults?(?: to| is|:)? *$/i;
const ABOUT_VERSION = /(kubernetes|k8s|kubectl|eks|gke|aks)(?:[ _-](?:api|cluster))?[ _-]version/i;

/** The lines above that a wrapped sentence started on. */
function wrappedOver({ lines, line, role }: Mention): string {
  const above = lines.between(line - 3, line - 1);
  const isWrapped =
    role === 'prose' && /^\s*[\w`(]/.test(lines.at(line)) && !/^\s*\d+\. /.test(lines.at(line));
  return isWrapped
    ? above.slice(above.findLastIndex((text) => !/^[^#]*[\w,]$/.test(text)) + 1).join(' ')
    : '';
}

/** A sentence's words before and after a version, without markup. */
export function sentenceAround(mention: Mention): [string, string] {
  const opening =
    `${wrappedOver(mention)} ${mention.before}`.replace(MARKUP, '').split(SENTENCE_END).at(-1) ??
    '';
  const closing = mention.after.replace(MARKUP, '').split(/[.!?](?: |$)|, but /)[0] ?? '';
  return [opening.replace(OTHER_VERSIONS, ''), closing];
}

/** A setting of the Kubernetes version that `lead` finds the name of, quoted in other text. */
export function settingIn(lead: RegExp, { before }: Mention): Verdict | undefined {
  const name = lead.exec(before)?.[1] ?? '';
  const subject = saysVersion(name) && !saysLimit(name) ? subjectOfName(name) : undefined;
  return subject && { subject, standing: 'if-current', reason: `named ${name}` };
}

/** As in "The kubectl version (default: v1.29.3)", with no other version on the line. */
export function defaultIn({ before, after }: Mention, opening: string): Verdict | undefined {
  const subject = subjectOfName(ABOUT_VERSION.exec(before)?.[1] ?? '');
  if (!subject || !DEFAULT.test(opening) || findTokens(before + after).length > 0) return undefined;
  return { subject, standing: 'if-current', reason: 'the default, as it is described' };
}
