import { pathMatcher } from '@refit/config';
import { directiveOf, type PinSettings } from '@refit/model';
import type { Lines } from '../lines';
import type { Mention } from '../mentions';
import type { Verdict } from './verdict';

/** An empty list of globs means every path. */
function matcherOf(globs: string[]): (path: string) => boolean {
  return pathMatcher(globs.length > 0 ? globs : ['**']);
}

/** What a `refit:` comment says of a line. */
export function directiveAt(lines: Lines, line: number): string | undefined {
  return directiveOf(lines.at(line), lines.at(line - 1));
}

export interface UserRules {
  isIgnored(path: string): boolean;
  /** Whether a pattern names this path, which is then read even if it looks generated. */
  isWanted(path: string): boolean;
  judge(mention: Mention): Verdict | undefined;
}

export function userRules(settings: PinSettings): UserRules {
  const patterns = settings.patterns.map(({ paths, match, kind }) => ({
    isNamed: paths.length > 0 && !paths.every((glob) => /^[*/]+$/.test(glob)),
    covers: matcherOf(paths),
    expression: new RegExp(match, 'dgm'),
    kind,
  }));

  function judge({ path, lines, line, token }: Mention): Verdict | undefined {
    const pin = {
      subject: token.major === 0 ? 'module' : 'kubernetes',
      standing: 'pin',
      isMarked: true,
    } as const;
    const pattern = patterns.find(
      ({ covers, expression }) =>
        covers(path) &&
        [...lines.text.matchAll(expression)].some(({ indices }) => {
          const [start = 0, end = 0] = indices?.groups?.version ?? [];
          return start < token.end && token.start < end;
        }),
    );
    if (pattern) return { ...pin, kind: pattern.kind, reason: 'matches a pattern in refit.yaml' };
    return directiveAt(lines, line) === 'pin' ? { ...pin, reason: 'marked refit: pin' } : undefined;
  }

  return {
    isIgnored: pathMatcher(settings.ignore),
    isWanted: (path) => patterns.some(({ isNamed, covers }) => isNamed && covers(path)),
    judge,
  };
}

/** The place in the window that `refit.yaml` gives to a pin. */
export function placeOf(
  { path, lines, line }: Mention,
  settings: PinSettings,
): PinSettings['places'][number] | undefined {
  return settings.places.find(
    ({ paths, match = '' }) => matcherOf(paths)(path) && lines.at(line).includes(match),
  );
}
