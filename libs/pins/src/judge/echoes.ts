import { groupBy } from '../groups';
import { isPage } from '../paths';
import { hasPatch, isSameVersion } from '../spelling';
import { carriesVersion, isInUrl, isKey, isTestedFor, selectsFromMatrix } from './clues';
import type { Pin } from './verdict';

/** A label or a key stands this close to the pin that it is for. */
const REACH = 3;
const KUBECTL_OUTPUT = /(?:(?:Client|Server) |git|kubelet)Version"?: ?"?$/i;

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
  if (echo.role !== 'value' && isInUrl(echo)) return distance === 0;
  if (echo.role !== 'value') return isExact || distance === 0 || !isPage(echo.path);
  if (isTestedFor(echo)) return distance === 1 || echo.token.text === pin.token.text;
  return isLabel(echo) && (Math.abs(distance) <= REACH || isExact);
}

/** Sample output or a sentence in another file, on a pin's very patch or on `.x`. */
function exactOriginal(echo: Pin, pins: Pin[]): Pin | undefined {
  const { token, role, before } = echo;
  const isShown =
    (role === 'prose' && hasPatch(token) && !isInUrl(echo)) ||
    (token.prefix !== '' && (role === 'output' || KUBECTL_OUTPUT.test(before)));
  if (!isShown || token.patch === undefined) return undefined;
  return pins.find((pin) => pin.kind !== 'docs' && isSameVersion(token, pin.token));
}

/** Finds the pin that each of `echoes` repeats: a comment, a job's name, sample output. */
export function findOriginals(echoes: Pin[], pins: Pin[]): Map<Pin, Pin> {
  const clusters = pins.filter(({ subject }) => subject !== 'module' && subject !== 'doc-link');
  const byFile = groupBy(clusters, ({ path }) => path);
  const originals = new Map<Pin, Pin>();
  for (const echo of echoes.filter(({ token }) => !token.suffix && !token.digest)) {
    const [nearest] = (byFile.get(echo.path) ?? [])
      .filter((pin) => isSameVersion(echo.token, pin.token))
      .filter((pin) => pin.names.includes('matrix') || !selectsFromMatrix(echo))
      .sort((a, b) => Math.abs(a.line - echo.line) - Math.abs(b.line - echo.line));
    const original = nearest && repeats(echo, nearest) ? nearest : exactOriginal(echo, clusters);
    if (original) originals.set(echo, original);
  }
  return originals;
}
