import { byPlace, type Place } from '@refit/model';

/** The last entry for each line, in the order of the files. */
export function onePerLine<T extends Place>(entries: T[]): T[] {
  const byLine = new Map(entries.map((entry) => [`${entry.path}:${entry.line}`, entry]));
  return byPlace([...byLine.values()]);
}
