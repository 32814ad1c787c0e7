import type { Mention } from '../mentions';
import { isCode, isPage } from '../paths';
import type { Context } from '../readers/reader';
import { hasPatch } from '../spelling';
import { isGeneric, saysLimit, saysVersion, subjectOfName } from './names';
import { CLUSTER_OBJECT, DOC_LINKS, SHAPES, type Shape } from './shapes';
import type { Clue, Verdict } from './verdict';
import { isBound, judgeSentence } from './wording';

const IN_URL = /:\/\/[^\s"')]*$/;
const TESTED_FOR =
  /(?:[=!]=|=~|\s-(?:eq|ne|lt|le|gt|ge)|\bifn?eq\s*\(.*,|\[ .* =|(?:contains|startsWith|semverCompare|compare\w*|atLeast\w*|lessThan)[ (].*)\s*["']?$/i;
const OLD_API = /^\S*#\S*(?:alpha|beta)\d/;
const CLUSTER_NAME = /(?:cluster|k8s|kube|kubernetes|kind|e2e|eks|gke|aks)[-_]$/i;
const DESCRIBES_PIN =
  /depName=kubernetes\/(?:kubernetes|kubectl)\b|^(?:the )?(?:\w+ )?(?:kubernetes|k8s|eks|gke|aks)(?: cluster)? version|version of (?:kubernetes|k8s)\b/i;
const PRERELEASE = /^-(?:alpha|beta|rc|dev|snapshot|0$)/i;

function shapeOf(shapes: Shape[], { command, after }: Context, suffix = ''): Shape | undefined {
  const lead = command.slice(-400);
  return shapes.find(
    (shape) => (shape.after?.test(suffix + after) ?? true) && shape.before.test(lead),
  );
}

/** The innermost name that says something decides. */
function clueFromNames({ names, before }: Context): Clue | undefined {
  if (IN_URL.test(before)) return undefined;
  for (const [depth, name] of names.entries()) {
    const inner = names.slice(0, depth);
    const subject = subjectOfName(name);
    const isObject =
      CLUSTER_OBJECT.test(name) && inner.some((key) => /^version(?:_prefix)?$/i.test(key));
    if (isObject) return { subject: 'kubernetes', reason: `the version of ${name}` };
    if (subject === 'kubectl' && name.includes('/') && names[0] !== 'version') {
      return { subject: 'kubectl-image', reason: 'a kubectl image' };
    }
    if (subject) return { subject, reason: `named ${name}` };
    if (!isGeneric(name) || name.startsWith('-')) return undefined;
  }
  return undefined;
}

function clueFromUses({ uses = [] }: Context): Clue | undefined {
  const clues = uses
    .filter(
      (use) => use.role !== 'comment' && use.role !== 'dependency' && !TESTED_FOR.test(use.before),
    )
    .map(
      (use) =>
        shapeOf([...SHAPES, ...DOC_LINKS], use) ??
        (use.role === 'value' ? clueFromNames(use) : undefined),
    )
    .filter((clue) => clue !== undefined);
  const clue =
    clues.find(({ subject }) => subject === 'kind-image') ??
    clues.find(({ subject }) => subject !== 'kubernetes') ??
    clues[0];
  return clue && { subject: clue.subject, reason: `used as ${clue.reason.replace(/^named /, '')}` };
}

function clueFromNotes({ notes, names, lines, line }: Mention): Clue | undefined {
  const comment = /^\s*(?:#|\/\/)[\s-]*(.*)/.exec(lines.at(line - 1))?.[1] ?? '';
  const description = /^description: (.*)/m.exec(notes ?? '')?.[1] ?? notes ?? '';
  const isOpen =
    names.some(saysVersion) && (isGeneric(names[0] ?? '') || comment.includes('depName'));
  const described = isOpen && [comment, description].some((text) => DESCRIBES_PIN.test(text));
  return described
    ? { subject: 'kubernetes', reason: 'described as the Kubernetes version' }
    : undefined;
}

function clueOf(mention: Mention): Clue | undefined {
  const named = clueFromNames(mention);
  const used = clueFromUses(mention);
  if (named && (named.subject !== 'kubernetes' || !used || used.subject === 'kubernetes'))
    return named;
  return used ?? clueFromNotes(mention);
}

/** A value that nothing names can still repeat what the pins say. */
function judgeUnnamed({ names, token, before }: Mention): Verdict | undefined {
  const subject = 'kubernetes';
  const name = names.find((candidate) => !isGeneric(candidate));
  if (IN_URL.test(before)) return undefined;
  if (CLUSTER_NAME.test(before) && !hasPatch(token)) {
    return { subject, standing: 'if-current', reason: 'a name that carries the version' };
  }
  const isOpen =
    name === undefined ||
    isGeneric(names[0] ?? '') ||
    /^versions?/i.test(name) ||
    /by_?version$/i.test(name);
  return isOpen
    ? { subject, standing: 'if-window', reason: 'a list of the same minors as the window' }
    : undefined;
}

function judgeValue(mention: Mention): Verdict | undefined {
  const { names, path, token, before } = mention;
  const telling = names.slice(
    0,
    names.findIndex((name) => subjectOfName(name) ?? !isGeneric(name)) + 1,
  );
  if (telling.some(saysLimit)) return undefined;
  const shape = shapeOf(SHAPES, mention, token.suffix);
  const clue = shape ?? clueOf(mention);
  if (!clue) return judgeUnnamed(mention);
  const { subject, reason } = clue;
  if (TESTED_FOR.test(before))
    return { subject, standing: 'unsure', reason: 'a version that is tested for' };
  // The version is part of an identifier, which other files may refer to.
  if (token.separator === '_')
    return { subject, standing: 'unsure', reason: 'an identifier that carries the version' };
  const isWeak =
    isPage(path) ||
    isCode(path) ||
    token.separator === '-' ||
    (subject === 'own-patches' && !/envtest/i.test(reason));
  return { subject, reason, standing: isWeak ? 'if-current' : 'pin' };
}

function judgeDocLink(mention: Mention, { subject, reason }: Clue): Verdict {
  const link = mention.before.replace(/.*\s/, '') + mention.after.replace(/\s.*/, '');
  if (OLD_API.test(mention.after)) {
    return {
      subject,
      standing: 'unsure',
      reason: 'a link to an API that a later release may lack',
    };
  }
  const isReference = link.includes('/kubernetes-api/') && !isCode(mention.path);
  return { subject, reason, standing: isReference ? 'pin' : 'if-current' };
}

/** Weighs what a mention's own file says. Undefined where it is plainly no pin. */
export function judgeMention(mention: Mention): Verdict | undefined {
  const { role, token } = mention;
  const link = shapeOf(DOC_LINKS, mention);
  if (link) return judgeDocLink(mention, link);
  if (
    role === 'dependency' ||
    role === 'table' ||
    isBound(mention) ||
    PRERELEASE.test(token.suffix)
  )
    return undefined;
  if (role === 'value') return judgeValue(mention);
  if (role === 'output') {
    return {
      subject: 'kubernetes',
      standing: 'if-same',
      reason: "sample output that shows a pin's version",
    };
  }
  const shape = shapeOf(SHAPES, mention, token.suffix);
  if (role === 'comment') return undefined;
  if (shape) return { subject: shape.subject, reason: shape.reason, standing: 'if-current' };
  return judgeSentence(mention);
}
