import { setTimeout as sleep } from 'node:timers/promises';
import { describeUpgrade, isOwnQueue, serve, type Temporal, type Upgrade } from '@refit/runtime';
import type { Repo } from '@refit/model';

const EMBEDDED_REFRESH_MS = 250;
const REMOTE_REFRESH_MS = 1000;

/** Runs `work` with a worker in this process for those of `queues` that no service polls. */
export async function withOwnWorker<T>(
  temporal: Temporal,
  queues: string[],
  repos: Repo[],
  work: () => Promise<T>,
): Promise<T> {
  const own = [...new Set(queues.filter(isOwnQueue))];
  if (own.length === 0) return work();
  // Whoever else can reach Temporal must not be able to send this user's token to another server.
  const serving = await serve(temporal, {
    queues: own,
    serves: (repo) =>
      repos.some(({ forge, server }) => forge === repo.forge && server === repo.server),
  });
  const working = work();
  try {
    return await Promise.race([working, serving.stopped.then(() => working)]);
  } finally {
    await serving.stop();
  }
}

/** The upgrade's state, again and again, until it has ended or `signal` aborts. */
export async function* statesOf(
  temporal: Temporal,
  first: Upgrade,
  signal: AbortSignal,
): AsyncGenerator<Upgrade> {
  let upgrade = first;
  yield upgrade;
  while (upgrade.open && !signal.aborted) {
    await sleep(temporal.embedded ? EMBEDDED_REFRESH_MS : REMOTE_REFRESH_MS);
    // An upgrade outlasts an outage of Temporal, and so does following it.
    upgrade = (await describeUpgrade(temporal, first.id).catch(() => temporal.revive())) ?? upgrade;
    yield upgrade;
  }
}
