import type { Mention } from '../mentions';
import { isCode } from '../paths';
import { isBound } from './bounds';
import { isInUrl, shapeOf } from './clues';
import { judgeComment } from './comments';
import { judgeConstant } from './constants';
import { judgeSentence } from './sentences';
import { DOC_LINKS, SHAPES } from './shapes';
import { isPastRow, judgeCell } from './tables';
import { judgeValue } from './values';
import { verdict, type Clue, type Verdict } from './verdict';

const OLD_API = /^\S*#\S*(?:alpha|beta)\d/;
const BADGE_TEXT = /^[^[\]]*\]\([^()]*shields\.io\/badge\/[^()]*(?:kubernetes|k8s)/i;
const PRERELEASE = /^-(?:alpha|beta|rc|dev|snapshot)/i;

function judgeDocLink({ before, after, path }: Mention, { subject, reason }: Clue): Verdict {
  if (OLD_API.test(after))
    return verdict('unsure', 'a link to an API that a later release may lack');
  const link = before.slice(before.lastIndexOf('//')) + after.replace(/\s.*/, '');
  const isReference = link.includes('/kubernetes-api/') && !isCode(path);
  return { subject, reason, standing: isReference ? 'pin' : 'if-current' };
}

function judgeProse(mention: Mention): Verdict | undefined {
  const shape = shapeOf(SHAPES, mention, mention.token.suffix);
  if (shape) return { subject: shape.subject, reason: shape.reason, standing: 'if-current' };
  if (BADGE_TEXT.test(mention.after)) return verdict('if-same', 'the text of a badge');
  return isInUrl(mention)
    ? verdict('if-same', 'a link that carries the version next to it')
    : judgeSentence(mention);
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
      return verdict('if-same', 'sample output that shows a pin');
  }
}
