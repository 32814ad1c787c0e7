import type { Catalog } from '@refit/catalog';
import type { Move } from '@refit/model';
import { anchorAt } from '../anchors';
import { wordsOf } from '../judge/names';
import { directiveAt } from '../judge/directives';
import type { Pin } from '../judge/verdict';

const WHOLE_NUMBER = /^(\W*(?:\w+ +)?([\w-]+)["']?\s*[:?]?[=:]\s*["']?\.?)(\d{1,2})["']?,?\s*$/;
const REACH = 3;

/** The key for a patch is `patch`, or the version's key with "patch" or "minor" worked in. */
function isPatchKeyOf(key: string, versionKey: string): boolean {
  const words = wordsOf(key);
  const shared = wordsOf(versionKey).filter((word) => !/^(?:ver|version|minor)$/.test(word));
  const isRelated = words.length === 1 || shared.every((word) => words.includes(word));
  return isRelated && (words.includes('patch') || (words.includes('minor') && words.length > 1));
}

/** Moves the patches that follow a moving minor in keys of their own. */
export function patchKeyMoves(pin: Pin, move: Move, catalog: Catalog): Move[] {
  const {
    path,
    lines,
    token,
    names: [name = ''],
  } = pin;
  const patch = catalog.releases[move.minors?.to ?? '']?.patch.split('.')[2];
  if (token.patch !== undefined || patch === undefined || pin.role !== 'value') return [];
  return lines.between(pin.line + 1, pin.line + REACH).flatMap((text, index) => {
    const [, lead = '', key = '', from] = WHOLE_NUMBER.exec(text) ?? [];
    const line = pin.line + 1 + index;
    const isPatch = from && Number(from) !== pin.minor && isPatchKeyOf(key, name);
    if (!isPatch || from === patch || directiveAt(lines, line) === 'ignore') return [];
    const anchor = anchorAt(lines, lines.startOf(line) + lead.length);
    const unverified = 'it is the upstream patch, which a provider may not offer';
    return [
      {
        path,
        line,
        kind: move.kind,
        from,
        to: patch,
        reason: `the patch of ${name}`,
        unverified,
        anchor,
      },
    ];
  });
}
