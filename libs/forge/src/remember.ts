import { LRUCache } from 'lru-cache';

const MINUTE_MS = 60_000;

interface Remembered<T> {
  (key?: string): Promise<T>;
  forget(): void;
}

/** Keeps each answer of `load` for a while. Callers share a request; a failure is not kept. */
export function remember<T extends object>(
  minutes: number,
  load: (key: string) => Promise<T>,
): Remembered<T> {
  const answers = new LRUCache<string, Promise<T>>({ max: 20, ttl: minutes * MINUTE_MS });

  function answer(key = ''): Promise<T> {
    const known = answers.get(key);
    if (known) return known;
    const loading = load(key);
    answers.set(key, loading);
    loading.catch(() => answers.delete(key));
    return loading;
  }

  return Object.assign(answer, { forget: () => answers.clear() });
}
