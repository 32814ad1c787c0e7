import { setTimeout as sleep } from 'node:timers/promises';
import { describeUpgrade, type Temporal, type Upgrade } from '@refit/runtime';

const EMBEDDED_REFRESH_MS = 250;
const REMOTE_REFRESH_MS = 1000;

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
