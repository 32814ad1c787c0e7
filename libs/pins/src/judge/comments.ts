import type { Mention } from '../mentions';
import { findTokens } from '../spelling';
import { verdict, type Verdict } from './verdict';
import { HISTORY, PRODUCT, sentenceAround, settingIn } from './wording';

/** A setting that is commented out, or that stands in a string of several lines. */
const COMMENTED_OUT = /^\s*(?:(?:#|\/\/)\s*)?(?:export +)?([\w.-]+) *[:?]?[=:] *["']?$/;
const DEFAULT = /\bdefaults?(?: to| is|:)? *$/i;
const ABOUT_VERSION = /(?:kubernetes|k8s|eks|gke|aks)(?:[ _-](?:api|cluster))?[ _-]version/i;
const BARE_COMMENT = /(?:#|\/\/)\s*$/;

/** A comment is a pin where it shows a default, or repeats the pin that it describes. */
export function judgeComment(mention: Mention): Verdict | undefined {
  const { before, after } = mention;
  const assigned = settingIn(COMMENTED_OUT, mention);
  if (assigned) return assigned;
  const [opening, closing] = sentenceAround(mention);
  if (
    DEFAULT.test(opening) &&
    ABOUT_VERSION.test(before) &&
    findTokens(before + after).length === 0
  ) {
    return verdict('if-current', 'a comment on the default');
  }
  const mayRepeat = PRODUCT.test(opening) || BARE_COMMENT.test(opening);
  return mayRepeat && !HISTORY.test(opening + closing)
    ? verdict('if-same', 'a comment that repeats the pin next to it')
    : undefined;
}
