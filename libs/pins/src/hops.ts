import type { Catalog } from '@refit/catalog';
import { minorNumber, type Move } from '@refit/model';
import { respell, tokenAt } from './spelling';

/**
 * The same move, one minor at a time. A move stays whole where the values in between cannot be
 * written: an entry of a map, an image with a digest, a Go module.
 */
export function hopsOf(move: Move, catalog: Catalog): Move[] {
  const old = tokenAt(move.from, 0);
  if (!move.minors || old?.text !== move.from || old.digest || old.major !== 1) return [move];
  const [first, last] = [minorNumber(move.minors.from), minorNumber(move.minors.to)];
  const hops: Move[] = [];
  for (let minor = first + 1; minor <= last; minor += 1) {
    const patch = move.to.endsWith('.0') ? undefined : catalog.releases[`1.${minor}`]?.patch;
    hops.push({
      ...move,
      from: hops.at(-1)?.to ?? move.from,
      to: minor === last ? move.to : respell(old, patch ?? `1.${minor}.0`),
      minors: { from: `1.${minor - 1}`, to: `1.${minor}` },
    });
  }
  return hops;
}
