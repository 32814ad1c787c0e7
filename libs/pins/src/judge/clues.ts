import type { Mention } from '../mentions';
import type { Context } from '../readers/reader';
import { findTokens, isSameVersion } from '../spelling';
import { isGeneric, saysVersion, subjectOfName } from './names';
import { CLUSTER_OBJECT, DOC_LINKS, SHAPES, type Shape } from './shapes';
import type { Clue } from './verdict';

const COMPARISON = String.raw`[=!]=|=~|\s-(?:eq|ne|lt|le|gt|ge)|\bifn?eq\s*\(.*,|\[ .* =`;
const COMPARING_CALL = String.raw`(?:contains|startsWith|\w*compare\w*|atLeast\w*|lessThan|\bis version)[ (].*|\b(?:is|check|requires?)_?(?:kube|k8s)\w*\(.*|\bcase`;
/** A variable and a version as two arguments, as in `version_gt $K8S_VERSION 1.24`. */
const AFTER_VARIABLE = String.raw`\w +"?\$[{(]* *[\w.-]*vers?(?:ion)? *[})]*"? `;
const TEMPLATE_TEST = String.raw`[ (](?:eq|ne|lt|le|gt|ge) +[.$(][^{}]*`;
const TESTED_FOR = new RegExp(
  String.raw`(?:${COMPARISON}|${COMPARING_CALL}|${TEMPLATE_TEST}|${AFTER_VARIABLE})\s*["']?$`,
  'i',
);
const MANAGED_CLUSTER = /(?<![a-z])(?:eks|gke|aks)(?![a-z])/i;
const IMAGE_OR_ARTIFACT = /(?:\/|\.\w+:)[\w.-]+:$/;
const EQUALS = /\bifeq\b|\beq |\s==? /;
const UPDATER_NOTE = /depName=kubernetes\/(?:kubernetes|kubectl)\b/;
const DESCRIPTION =
  /^(?:the )?(?:\w+ )?(?:kubernetes|k8s|eks|gke|aks)(?: cluster)? version|version of (?:kubernetes|k8s)\b/i;

export function isInUrl({ before }: Context): boolean {
  return /:\/\/[^\s"')]*$/.test(before);
}

/** Whether the version ends a name such as `e2e-1-29` or `ubuntu-kube-v1.29.3`. */
export function carriesVersion({ before }: Context): boolean {
  return /(?:cluster|k8s|kube|kubernetes|kind|e2e|test|eks|gke|aks)[-_]$/i.test(before);
}

/** Whether the version is itself a key of a map, or an arm of a shell's `case`. */
export function isKey({ before, after }: Context): boolean {
  return /(?:^|[\s[{(,])["']?$/.test(before) && /^["']?\]?\s*[:=]|^["']?\*?\) /.test(after);
}

export function isTestedFor({ before, after }: Context): boolean {
  return TESTED_FOR.test(before.slice(-200)) || after.includes('sort -V');
}

/** An arm of a chain of `if`s that maps each version to its image, as the key of a map would. */
export function selectsNextLine({ before, lines, line, token }: Mention): boolean {
  const below = findTokens(lines.at(line + 1));
  return EQUALS.test(before) && below.some((value) => isSameVersion(token, value));
}

export function shapeOf(
  shapes: Shape[],
  { command, after }: Context,
  suffix = '',
): Shape | undefined {
  const lead = command.slice(-400);
  return shapes.find(
    (shape) => (shape.after?.test(suffix + after) ?? true) && shape.before.test(lead),
  );
}

/** The innermost name that says something decides. */
function clueFromNames(context: Context): Clue | undefined {
  const { names, before } = context;
  // An image's tag is its own version, whatever its name ends in. `SHAPES` has the exceptions.
  if (isInUrl(context) || IMAGE_OR_ARTIFACT.test(before)) return undefined;
  for (const [depth, name] of names.entries()) {
    const isVersion = names.slice(0, depth).some((key) => /^version(?:_prefix)?$/i.test(key));
    if (isVersion && CLUSTER_OBJECT.test(name)) {
      return { subject: 'kubernetes', reason: `the version of ${name}` };
    }
    const isImage = name.includes('/') && /tag/i.test(names[0] ?? '');
    if (isImage) return shapeOf(SHAPES, { ...context, command: `${name}:` });
    const subject = subjectOfName(name);
    if (subject) return { subject, reason: `named ${name}` };
    if (!isGeneric(name) || name.startsWith('-')) return undefined;
  }
  return undefined;
}

/**
 * A name that its author chose stands between the value and what it is about, as in
 * `cluster_version.staging` or `node_groups.blue.version`.
 */
function clueFromOwner({ names, lines, before }: Mention): Clue | undefined {
  if (/[-/@]$|\/[\w.-]+:$/.test(before)) return undefined;
  const [key = '', map = ''] = names;
  const subject = saysVersion(map) && !saysVersion(key) ? subjectOfName(map) : undefined;
  if (subject) return { subject, reason: `an entry of ${map}`, isWeak: true };
  if (!/^version$/i.test(key)) return undefined;
  const [inner = '', outer = ''] = names
    .slice(1)
    .filter((name) => !/^(?:spec|forProvider)$/.test(name));
  const isCluster = /^clusters?$/i.test(inner) || /^(?:clusters|Cluster)$/.test(outer);
  const owner =
    [inner, outer].find((name) => CLUSTER_OBJECT.test(name)) ??
    (isCluster && MANAGED_CLUSTER.test(lines.text) ? 'a cluster' : undefined);
  return owner
    ? { subject: 'kubernetes', reason: `the version of ${owner}`, isWeak: true }
    : undefined;
}

/** The most particular use decides, since it has the fewest values to choose from. */
function clueFromUses({ uses }: Context): Clue | undefined {
  const clues = (uses?.() ?? [])
    .filter((use) => use.role !== 'comment' && use.role !== 'dependency' && !isTestedFor(use))
    .flatMap(
      (use) =>
        shapeOf([...SHAPES, ...DOC_LINKS], use) ??
        (use.role === 'value' ? clueFromNames(use) : undefined) ??
        [],
    );
  const clue =
    clues.find(({ subject }) => subject === 'kind-image') ??
    clues.find(({ subject }) => subject !== 'kubernetes' && subject !== 'doc-link') ??
    clues[0];
  return clue && { subject: clue.subject, reason: `used as ${clue.reason.replace(/^named /, '')}` };
}

function clueFromNotes({ notes = '', names, lines, line }: Mention): Clue | undefined {
  const comment = /^\s*(?:#|\/\/)[\s-]*(.*)/.exec(lines.at(line - 1))?.[1] ?? '';
  const description = /^description: (.*)/m.exec(notes)?.[1] ?? notes;
  const isOpen = names.some(saysVersion) && isGeneric(names[0] ?? '');
  const isDescribed = isOpen && [comment, description].some((text) => DESCRIPTION.test(text));
  if (!isDescribed && !UPDATER_NOTE.test(comment)) return undefined;
  return { subject: 'kubernetes', reason: 'described as the Kubernetes version' };
}

/** Whose version a value is: by its name, by where its variable is used, or by its description. */
export function clueOf(mention: Mention): Clue | undefined {
  const named = clueFromNames(mention);
  const used = clueFromUses(mention);
  if (!named) return used ?? clueFromNotes(mention) ?? clueFromOwner(mention);
  const isSharper = named.subject === 'kubernetes' && used && used.subject !== 'doc-link';
  return isSharper ? { ...named, subject: used.subject } : named;
}

/** As in `if: matrix.k8s == '1.29'`. */
export function selectsFromMatrix({ before }: Mention): boolean {
  return /matrix\.[\w.-]*(?:k8s|kube)[\w.-]* *[=!]= *['"]$/i.test(before);
}
