import { LRUCache } from 'lru-cache';

const MINUTE_MS = 60_000;

/** Keeps each answer of `load` for a while. Callers share a request; a failure is not kept. */
export function remember<T extends object | boolean>(
  minutes: number,
  load: (key: string) => Promise<T>,
): (key?: string) => Promise<T> {
  const answers = new LRUCache<string, T>({
    max: 100,
    ttl: minutes * MINUTE_MS,
    fetchMethod: (key) => load(key),
    ignoreFetchAbort: true,
  });
  return (key = '') => answers.forceFetch(key);
}
