import { groupBy } from '../groups';
import { isCi, isPage } from '../paths';
import { hasPatch, plainVersion } from '../spelling';
import type { Pin } from './verdict';

/** A label or a key stands this close to the pin that it is for. */
const REACH = 3;

function isSameVersion(echo: Pin, pin: Pin): boolean {
  return hasPatch(echo.token)
    ? plainVersion(echo.token) === plainVersion(pin.token)
    : echo.minor === pin.minor;
}

function originalInFile(echo: Pin, neighbours: Pin[]): Pin | undefined {
  const nearestFirst = neighbours
    .filter((pin) => isSameVersion(echo, pin))
    .sort((a, b) => Math.abs(a.line - echo.line) - Math.abs(b.line - echo.line));
  const [nearest] = nearestFirst;
  if (!nearest) return undefined;
  const distance = nearest.line - echo.line;
  const isExact = hasPatch(echo.token);
  if (echo.role === 'comment')
    return distance === 0 || (distance === 1 && isExact) ? nearest : undefined;
  if (echo.role === 'value')
    return Math.abs(distance) <= REACH || (isExact && isCi(echo.path)) ? nearest : undefined;
  return isExact ? nearest : undefined;
}

/**
 * Finds the pin that each of `echoes` merely repeats: a comment, a job's name, sample output.
 * Across files it takes a patch other than `.0`, which no other product shares by chance.
 */
export function findOriginals(echoes: Pin[], pins: Pin[]): Map<Pin, Pin> {
  const clusters = pins.filter(({ subject }) => subject !== 'module' && subject !== 'doc-link');
  const byFile = groupBy(clusters, ({ path }) => path);
  const byVersion = groupBy(
    clusters.filter(({ path }) => !isPage(path)),
    ({ token }) => plainVersion(token),
  );
  const originals = new Map<Pin, Pin>();
  for (const echo of echoes.filter(({ token }) => !token.suffix && !token.digest)) {
    const isTelling =
      echo.role === 'value' &&
      !isPage(echo.path) &&
      Number(echo.token.patch) > 0 &&
      echo.token.prefix !== '';
    const elsewhere = isTelling ? byVersion.get(plainVersion(echo.token))?.[0] : undefined;
    const original = originalInFile(echo, byFile.get(echo.path) ?? []) ?? elsewhere;
    if (original) originals.set(echo, original);
  }
  return originals;
}
