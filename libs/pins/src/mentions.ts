import type { Unsure } from '@refit/model';
import { MAX_LINE, type Lines } from './lines';
import { isDockerfile, isGoMod } from './paths';
import { readerFor } from './readers';
import { contextOf } from './readers/inline';
import type { Context, Document } from './readers/reader';
import { findTokens, type Token } from './spelling';

/** Something that looks like a version, with all that its file says about it. */
export interface Mention extends Context {
  path: string;
  line: number;
  lines: Lines;
  token: Token;
}

/** The Kubernetes minors that are worth a look. */
export interface MinorRange {
  oldest: number;
  newest: number;
}

const MODULE_CUE = /k8s\.io\/|[-_]gen|code-?gen|client.?go|machinery|(?:k8s|kube\w*)[-_]/i;
const KIND_CUE = /kind[-_./@ ]*(?:action|ver|release|sigs|tag|["' =:?]*v?0\.)|: kind\b|setup-kind/i;
const IMAGE_TOOL_CUE = /helm|kustomize/i;

function lineAround(text: string, { start, end }: Token): string {
  const near = text.slice(Math.max(0, start - 120), end);
  return near.slice(near.lastIndexOf('\n') + 1);
}

/** The tokens that could be a pin or a tool that goes with one. No parser runs before this. */
export function candidatesIn(path: string, text: string, range: MinorRange): Token[] {
  const [inGoMod, inImage] = [isGoMod(path), isDockerfile(path)];
  return findTokens(text).filter((token) => {
    if (token.major === 1 && range.oldest <= token.minor && token.minor <= range.newest)
      return true;
    if (token.separator !== '.') return false;
    if (inGoMod) return lineAround(text, token).includes('k8s.io/');
    if (token.major > 0) return inImage && IMAGE_TOOL_CUE.test(lineAround(text, token));
    const near = text.slice(Math.max(0, token.start - 200), token.end + 60);
    return MODULE_CUE.test(lineAround(text, token)) || KIND_CUE.test(near);
  });
}

export async function readMentions(
  document: Document,
  tokens: Token[],
): Promise<{ mentions: Mention[]; problems: Unsure[] }> {
  const { path, lines } = document;
  const reading = await (await readerFor(path))(document);
  const mentions: Mention[] = [];
  const problems: Unsure[] = [];
  for (const token of tokens) {
    const line = lines.lineOf(token.start);
    if (lines.at(line).length <= MAX_LINE) {
      const context = contextOf(lines, token.start, token.end, reading.settingAt(token.start));
      mentions.push({ ...context, path, line, lines, token });
    } else if (/k8s|kube|kindest/i.test(lineAround(lines.text, token))) {
      problems.push({
        path,
        line,
        reason: `not read: the line is over ${MAX_LINE} characters; check it by hand`,
      });
    }
  }
  if (reading.brokenAt === undefined) return { mentions, problems };
  const reason = 'the file does not parse here, so its pins are left; fix the syntax';
  return { mentions: [], problems: [{ path, line: reading.brokenAt, reason }] };
}
