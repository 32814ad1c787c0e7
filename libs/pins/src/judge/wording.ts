import type { Mention } from '../mentions';
import { isPage } from '../paths';
import type { Verdict } from './verdict';

const OTHER_VERSIONS = /(?<![\w.])v?\d+\.\d+[\w.+*-]*/g;
const MARKUP = /[*_`"']|<\/?\w+>|\]\([^)]*\)|[[\]]/g;

const SENTENCE_END = /(?<!e\.g|i\.e)[.!?] +(?=[A-Z])/;

const COMPARED = /(?:[<>≥≤]=?|~>|&[gl]t;=?)\s*["'`]?$|[\s"'][~^]$/;
const NOT_COMPARED = /(?:[-=]>|<\/?\w+>|^\s*>)\s*["'`]?$/;
const OPEN_ENDED =
  /^[`*_"']*(?:\+(?!\w)|\s*\(?(?:or|and|&) (?:any )?(?:later|newer|higher|above|greater|up\b|beyond|earlier|older|lower|below|before|onwards?|more)|\s+onwards?)/i;
const HISTORY =
  /\b(?:since|as of|prior|starting|started|beginning|before|after|until|introduc\w+|deprecat\w+|remov\w+|added|graduat\w+|at least|minim\w+|older|newer|earlier|later|above|below|alpha|beta|GA|fixed|bug|was|were|no longer|dropp\w+|will be|todo|once|when|if|only|not|e\.g|i\.e|for example|for instance|such as|upgrad\w+|migrat\w+|available|feature)\b/i;
const CURRENT =
  /\b(?:support(?:s|ed)?|test(?:s|ed|ing)?|requires?|validated|verified|compatible|current(?:ly)?|defaults?|uses|using|runs|running|built|targets?|creates?|version is|works)\b/i;
const REQUIREMENTS = /support|requir|prereq|compatib|tested/i;
const PRODUCT =
  /\b(?:kubernetes|k8s|kubectl|eks|gke|aks)(?:[\s:(,-]+(?:clusters?|versions?|releases?|minor|server|api|is|are|of|from|between|to|through|and|or|\(s\)))*[\s:(,/–-]*$/i;

/** A bound, such as `>= 1.21` or "1.21 or later". */
export function isBound({ before, after, lines, line, role }: Mention): boolean {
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

/** Tells a sentence about the version in use from one about the past, a bound or an example. */
export function judgeSentence(mention: Mention): Verdict | undefined {
  const [opening, closing] = sentenceAround(mention);
  const isBareItem = /^[\s*+,-]*$/.test(opening) && !/[a-z]{3}.*[a-z]{3}/i.test(closing);
  const sentence = `${isBareItem ? introduction(mention) : opening} ${closing}`;
  const isNamed = PRODUCT.test(opening);
  const isAbout =
    /kubernetes|k8s/i.test(sentence) &&
    /\b(?:against|on|with|versions?|is|are):?[\s,]*(?:and |or )?$/i.test(opening);
  if (!isNamed && !isAbout && !(isBareItem && /kubernetes|k8s/i.test(sentence))) return undefined;
  if (HISTORY.test(sentence.replace(/.*, but /, '')) || mention.token.separator !== '.')
    return undefined;

  const subject = 'kubernetes';
  const isItem =
    /^[\s*+-]*$/.test(opening.replace(PRODUCT, '')) &&
    closing.replace(OTHER_VERSIONS, '').length < 24;
  if (
    CURRENT.test(sentence) ||
    (isItem && (REQUIREMENTS.test(mention.notes ?? '') || /^\s*[*+-] /.test(mention.before)))
  ) {
    return {
      subject,
      standing: 'if-current',
      reason: 'a sentence that says which version is in use',
    };
  }
  return {
    subject,
    standing: 'if-same',
    reason: 'a sentence that may be about the version in use',
  };
}

/** A comment is a pin only where it repeats the pin that it describes. */
export function judgeComment(mention: Mention): Verdict | undefined {
  if (/KubernetesVersion\.$/.test(mention.before)) {
    return {
      subject: 'kubernetes',
      standing: 'unsure',
      reason: "a library's constant, which its pinned release may lack",
    };
  }
  const [opening, closing] = sentenceAround(mention);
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
