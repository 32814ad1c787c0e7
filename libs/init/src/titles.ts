import { isBuiltIn } from '@refit/config';

const MAX_TITLE = 90;
const ID_WORDS = 4;
/** A template's blank, such as `{version}` or `1.<minor>`, and all that follows it. */
const BLANK = /\s+\S*[{<$]\S.*/;
const ASIDE = /\s\([^()]*\)/g;
const SENTENCE_END = /(?<!\be\.g|\bi\.e)[.:!](?:\s.*|$)/;
const CLAUSE = /,\s|\s(?:according|by|so|to|via|which)\s/g;
const LOOSE_END = /(?:,|\s+(?:also|and|are|for|in|is|of|the|then|to|which|with))+$/;
const OPENING_VERB = /^(?:bumps?|update|upgrade)\s/;
const FILLER = new Set(
  `above all also an and are as at below both by for from if in is it k8s kubernetes new of on or our
  supported that the then there this to use used version versions with`.split(/\s+/),
);

function shorten(sentence: string): string {
  if (sentence.length <= MAX_TITLE) return sentence;
  const breaks = [...sentence.matchAll(CLAUSE)].map(({ index }) => index);
  const clauseEnd = breaks.findLast((index) => index > MAX_TITLE / 3 && index <= MAX_TITLE);
  if (clauseEnd) return sentence.slice(0, clauseEnd);
  const words = sentence.slice(0, MAX_TITLE).replace(/\s+\S*$/, '');
  return `${words.replace(LOOSE_END, '')}…`;
}

/** The start of an item's first sentence, short enough to name a pull request. */
export function titleOf(text: string): string {
  const sentence = text.replace(ASIDE, '').replace(SENTENCE_END, '').replace(BLANK, '');
  return shorten(sentence).replace(LOOSE_END, '');
}

/** An id from a title's telling words, which no built-in step and none of `taken` has. */
export function idOf(title: string, taken: string[]): string {
  const words =
    title
      .normalize('NFD')
      .replace(/\p{Mark}/gu, '')
      .toLowerCase()
      .replace(OPENING_VERB, '')
      .match(/[a-z][a-z0-9]+/g) ?? [];
  const telling = words.filter((word) => !FILLER.has(word)).slice(0, ID_WORDS);
  const base = telling.join('-').slice(0, 45).replace(/-$/, '') || 'step';
  let id = isBuiltIn(base) ? `update-${base}` : base;
  for (let count = 2; taken.includes(id); count++) id = `${base}-${count}`;
  return id;
}
