/** Runs `work` while no other process holds `path`. A killed process's lock goes stale in 10 s. */
export async function whileLocked<T>(
  path: string,
  work: (lost: AbortSignal) => Promise<T>,
): Promise<T> {
  // Loading it installs exit handlers, which most commands have no use for.
  const { default: lockfile } = await import('proper-lockfile');
  const lost = new AbortController();
  const release = await lockfile.lock(path, {
    realpath: false,
    retries: { retries: 10, forever: true, minTimeout: 20, maxTimeout: 300 },
    // A process that was suspended can lose its lock. `work` decides whether that matters.
    onCompromised: (error) => lost.abort(error),
  });
  try {
    return await work(lost.signal);
  } finally {
    await release().catch(() => undefined);
  }
}
