/** Each item after those that it needs, and otherwise in the order given. A cycle is cut. */
export function needsFirst<T>(items: T[], needs: (item: T, other: T) => boolean): T[] {
  const seen = new Set<T>();
  function visit(item: T): T[] {
    if (seen.has(item)) return [];
    seen.add(item);
    return [...items.filter((other) => needs(item, other)).flatMap(visit), item];
  }
  return items.flatMap(visit);
}

/** Each distinct entry once, in the order of their files and lines. */
export function byPlace<T extends { path: string; line?: number }>(entries: T[]): T[] {
  const distinct = new Map(entries.map((entry) => [JSON.stringify(entry), entry]));
  return [...distinct.values()].sort((a, b) => {
    if (a.path !== b.path) return a.path < b.path ? -1 : 1;
    return (a.line ?? 0) - (b.line ?? 0);
  });
}
