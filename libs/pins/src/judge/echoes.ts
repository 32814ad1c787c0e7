import { groupBy } from '../groups';

import { hasPatch, plainVersion } from '../spelling';
import { carriesVersion, isInUrl, isKey, isTestedFor } from './clues';
import type { Pin } from './verdict';

/** A label or a key stands this close to the pin that it is for. */
const REACH = 3;

function isSameVersion(echo: Pin, pin: Pin): boolean {
  return hasPatch(echo.token)
    ? plainVersion(echo.token) === plainVersion(pin.token)
    : echo.minor === pin.minor;
}

/** A key, a label or a part of a name. Any other name may be that of Go, whose numbers are alike. */
function isLabel(echo: Pin): boolean {
  return (
    isKey(echo) || carriesVersion(echo) || /^(?:name|id|label|title)$/i.test(echo.names[0] ?? '')
  );
}

function repeats(echo: Pin, pin: Pin): boolean {
  const distance = pin.line - echo.line;
  const isExact = hasPatch(echo.token);
  if (echo.role === 'comment') return distance === 0 || (distance === 1 && isExact);
  if (echo.role !== 'value') return isInUrl(echo) ? distance === 0 : isExact;
  if (isTestedFor(echo)) return distance === 1 || echo.token.text === pin.token.text;
  return isLabel(echo) && (Math.abs(distance) <= REACH || isExact);
}

/** Finds the pin in its file that each of `echoes` repeats: a comment, a job's name, sample output. */
export function findOriginals(echoes: Pin[], pins: Pin[]): Map<Pin, Pin> {
  const clusters = pins.filter(({ subject }) => subject !== 'module' && subject !== 'doc-link');
  const byFile = groupBy(clusters, ({ path }) => path);
  const originals = new Map<Pin, Pin>();
  for (const echo of echoes.filter(({ token }) => !token.suffix && !token.digest)) {
    const [nearest] = (byFile.get(echo.path) ?? [])
      .filter((pin) => isSameVersion(echo, pin))
      .sort((a, b) => Math.abs(a.line - echo.line) - Math.abs(b.line - echo.line));
    if (nearest && repeats(echo, nearest)) originals.set(echo, nearest);
  }
  return originals;
}
