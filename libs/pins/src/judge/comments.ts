import type { Mention } from '../mentions';
import { verdict, type Verdict } from './verdict';
import { defaultIn, HISTORY, PRODUCT, sentenceAround, settingIn } from './wording';

/** A setting that is commented out, or that stands in a string of several lines. */
const COMMENTED_OUT = /^\s*(?:(?:#|\/\/)\s*)?(?:export +)?([\w.-]+) *[:?]?[=:] *["']?$/;
const BARE_COMMENT = /(?:#|\/\/)\s*$/;

/** A comment is a pin where it shows a default, or repeats the pin that it describes. */
export function judgeComment(mention: Mention): Verdict | undefined {
  const [opening, closing] = sentenceAround(mention);
  const assigned = settingIn(COMMENTED_OUT, mention) ?? defaultIn(mention, opening);
  if (assigned) return assigned;
  const mayRepeat = PRODUCT.test(opening) || BARE_COMMENT.test(opening);
  return mayRepeat && !HISTORY.test(opening + closing)
    ? verdict('if-same', 'a comment that repeats the pin next to it')
    : undefined;
}
