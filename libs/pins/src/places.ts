import type { Place } from '@refit/model';

export function byPlace(a: Place, b: Place): number {
  return Number(a.path > b.path) - Number(a.path < b.path) || a.line - b.line;
}

/** The last entry for each line, in the order of the files. */
export function onePerLine<T extends Place>(entries: T[]): T[] {
  const byLine = new Map(entries.map((entry) => [`${entry.path}:${entry.line}`, entry]));
  return [...byLine.values()].sort(byPlace);
}
