import { isCommand } from './commands';
import type { Item } from './items';

export const ABOUT_A_VERSION = /version|[{<]\w|\b1\.(?:\d|[nx]\b)/i;

/** Words in brackets are a hint, unless they go on with "and" or "then". */
const HINT = /\s\((?!and\b|then\b)[^()]*\)/gi;
const CLAUSE_BREAK = /(?:[,;.!]\s+|\s\(?(?=(?:and|then)\s))(?:(?:and|then|also|please)\s+)*/i;
const NAMES_A_FILE = /\w\/[\w.*]|\w\.[a-z]{2,}\b|\w(?:file|\/)(?!\w)/;
const OPENS_PULL_REQUEST = /^\w+ (?:an?|the) (?:PR|pull request)\b/i;
const TEST_AS_NOUN = /^test (?:cluster|env|image|infra|matrix)/i;

const EDITS = opensWith('adjust bump change edit raise replace set switch update upgrade');
/** An edit of pins only where it speaks of a version, as in "add the new version". */
const MAY_EDIT = opensWith('add check confirm create delete drop ensure remove review write');
const OTHER_WORK = opensWith(`announce apply ask coordinate deploy email inform let make merge
  notify ping post publish push re-?build re-?create re-?deploy re-?generate re-?run request
  restart roll run schedule tell test try verify wait`);
/** Any other order shows by its object, as in "poke the release team". */
const VERB_AND_OBJECT = /^[a-z]+ (?:(?:the|an?|our|it|them|everyone)\b|@)/i;
const NO_VERB = opensWith(
  'all as at both but for from if in is of on to under use using when where with',
);

function opensWith(words: string): RegExp {
  return new RegExp(`^(?:${words.split(/\s+/).join('|')})(?:\\s|$)`, 'i');
}

/** Whether a clause after the first asks for something other than an edit of pins. */
function isFurtherWork(clause: string, { quotes }: Item): boolean {
  const quoted = quotes.filter((quote) => clause.includes(quote));
  // Commands are accounted for elsewhere.
  if (quoted.some(isCommand)) return false;
  if (OPENS_PULL_REQUEST.test(clause) || TEST_AS_NOUN.test(clause)) return false;
  if (EDITS.test(clause)) {
    return quoted.length === 0 && !NAMES_A_FILE.test(clause) && !ABOUT_A_VERSION.test(clause);
  }
  if (MAY_EDIT.test(clause)) return !ABOUT_A_VERSION.test(clause);
  return OTHER_WORK.test(clause) || (VERB_AND_OBJECT.test(clause) && !NO_VERB.test(clause));
}

/** Whether an item asks for more than moving pins, as "Update FILE and ask the team" does. */
export function asksForMore(item: Item): boolean {
  const [first = '', ...others] = item.text.replace(HINT, '').split(CLAUSE_BREAK);
  const opensWithWork = MAY_EDIT.test(first) || OTHER_WORK.test(first);
  if (opensWithWork && !/version/i.test(first)) return true;
  return others.some((clause) => isFurtherWork(clause, item));
}
