import { groupBy } from '../groups';
import { isCi } from '../paths';
import { hasPatch, plainVersion } from '../spelling';
import { carriesVersion } from './clues';
import type { Pin } from './verdict';

/** A label or a key stands this close to the pin that it is for. */
const REACH = 3;

function isSameVersion(echo: Pin, pin: Pin): boolean {
  return hasPatch(echo.token)
    ? plainVersion(echo.token) === plainVersion(pin.token)
    : echo.minor === pin.minor;
}

function isNear(echo: Pin, pin: Pin): boolean {
  const distance = pin.line - echo.line;
  const isExact = hasPatch(echo.token);
  if (echo.role === 'comment') return distance === 0 || (distance === 1 && isExact);
  if (echo.role !== 'value') return isExact;
  return Math.abs(distance) <= REACH || (isExact && (isCi(echo.path) || carriesVersion(echo)));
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
    if (nearest && isNear(echo, nearest)) originals.set(echo, nearest);
  }
  return originals;
}
