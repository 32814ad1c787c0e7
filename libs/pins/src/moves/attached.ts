import { isComment } from '@refit/model';
import type { Lines } from '../lines';
import type { Mention } from '../mentions';
import { wordsOf } from '../judge/names';

const CHECKSUM = /(?<![@\w:]|@sha256:)(?:sha\d+:)?(?:[0-9a-f]{64}|[0-9a-f]{128})\b/i;
const MACHINE_IMAGE = /\bami-[0-9a-f]{8,17}\b|\b1\.\d\d\.\d+-20\d{6}\b/;
const TOOL_WORDS =
  /^(?:kubectl|kubeadm|kubelet|kubernetes|k8s|kind|k3s|helm|kustomize|helmfile|crictl|envtest)$/;
const DIGEST_FIELD = /^\w*(?:digest|sha\d*|checksum): \S*[0-9a-f]{64}/im;
const ANOTHER_VERSION = /\d\.\d/;
/** With this, aqua refuses a tool whose checksum is not in its other file. */
const REQUIRES_CHECKSUMS = /^ +require_checksum: *true\b/m;

const checksums = new WeakMap<Lines, string[]>();

function checksumLines(lines: Lines): string[] {
  const found =
    checksums.get(lines) ??
    lines.all.filter((text) => text.length >= 64 && CHECKSUM.test(text) && !isComment(text));
  checksums.set(lines, found);
  return found;
}

/** A checksum that names the same tool, or that follows the version with no other in between. */
function hasChecksum({ lines, line, names, command, after, uses }: Mention): boolean {
  const told = [
    names.slice(0, 2).join(' '),
    command,
    after,
    ...(uses?.() ?? []).map((use) => use.after),
  ];
  const tools = new Set(wordsOf(told.join(' ')).filter((word) => TOOL_WORDS.test(word)));
  const isNamed = checksumLines(lines).some((text) =>
    wordsOf(text).some((word) => tools.has(word)),
  );
  const below = [after, ...lines.between(line + 1, line + 4)];
  const end = below.findIndex(
    (text, index) => index > 0 && (text.trim() === '' || ANOTHER_VERSION.test(text)),
  );
  return isNamed || below.slice(0, end < 0 ? undefined : end).some((text) => CHECKSUM.test(text));
}

/** What goes with a version in its file that the catalog cannot supply for another version. */
export function attachedTo(mention: Mention): string | undefined {
  const { lines, token, after, notes = '', uses } = mention;
  const isDigestApart =
    DIGEST_FIELD.test(notes) ||
    [after, ...(uses?.() ?? []).map((use) => use.after)].some((text) => text.startsWith('@'));
  if (!token.digest && isDigestApart) return 'a digest';
  if (/^\/20\d\d-\d\d-\d\d\/|^-v20\d{6}/.test(after)) return 'a build date';
  if (mention.before.endsWith('@') && REQUIRES_CHECKSUMS.test(lines.text)) return 'a checksum';
  if (
    token.patch !== undefined &&
    !token.digest &&
    checksumLines(lines).length > 0 &&
    hasChecksum(mention)
  )
    return 'a checksum';
  return undefined;
}

/** An EKS node image is built for one minor, so the cluster in its file cannot move without it. */
export function hasMachineImage({ lines }: Mention): boolean {
  return (
    MACHINE_IMAGE.test(lines.text) &&
    lines.all.some((text) => MACHINE_IMAGE.test(text) && !isComment(text))
  );
}
