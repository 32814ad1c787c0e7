import { connectForge, locateRepo } from '@refit/forge';
import {
  FAILURES,
  firstStatus,
  InputError,
  RefitError,
  type ForgeKind,
  type Job,
  type Target,
  type UpgradeStatus,
} from '@refit/model';
import {
  ensureSearchAttributes,
  failureTypeOf,
  hasTemporalAddress,
  queueFor,
  startUpgrade,
  upgradeId,
  withTemporal,
  type Temporal,
  type Upgrade,
} from '@refit/runtime';
import { report } from '../output';
import type { WorkflowFlags } from './flags';
import { statesOf } from './follow';
import { interruption } from './interrupt';
import { LocalReview } from './local-review';
import { withWorkerFor } from './own-worker';
import { canAsk } from './question';
import { openScreen } from './screen';
import { headline, linksOf } from './view';

export function refuseDetachWithoutAddress({ detach }: { detach?: boolean }): void {
  if (detach && !hasTemporalAddress()) {
    throw new InputError(
      '--detach needs a Temporal cluster: the embedded server stops with Refit.',
      'Set TEMPORAL_ADDRESS and run `refit worker`, or leave out --detach.',
    );
  }
}

/** Without `--base`, asks the forge for the default branch. */
export async function targetOf(
  place: string,
  flags: { forge?: ForgeKind; base?: string },
): Promise<Target> {
  const repo = await locateRepo(place, flags.forge);
  return { repo, base: flags.base ?? (await (await connectForge(repo)).access()).defaultBranch };
}

function announce(
  temporal: Temporal,
  upgrade: Upgrade,
  start: UpgradeStatus,
  flags: WorkflowFlags,
): void {
  // What Temporal shows may still be the upgrade that this one supersedes.
  const status = upgrade.status.title === start.title ? upgrade.status : start;
  const links = linksOf(status, temporal.linkTo(upgrade.id));
  report(flags, { upgrades: [status] }, () =>
    [`${status.title} is running. \`refit status\` shows it.`, ...links].join('\n'),
  );
}

async function follow(
  temporal: Temporal,
  first: Upgrade,
  start: UpgradeStatus,
  flags: WorkflowFlags,
): Promise<UpgradeStatus> {
  const signal = interruption();
  const screen = openScreen(temporal.linkTo(first.id), flags.json);
  const reviewer =
    first.request.repo.forge === 'local' && canAsk() && !flags.json
      ? new LocalReview(temporal, signal)
      : undefined;
  let status = start;
  for await (const upgrade of statesOf(temporal, first, signal)) {
    if (upgrade.status.title === start.title) status = upgrade.status;
    // The upgrade that this one supersedes shows for a moment first.
    else if (status === start && upgrade.open) continue;
    else
      status = {
        ...status,
        state: 'superseded',
        detail: `Superseded by "${upgrade.status.title}".`,
      };
    if (status.state !== 'failed') screen.show(status);
    if (status.state === 'superseded') break;
    const due = reviewer?.nextIn(upgrade);
    if (due) {
      screen.release();
      await reviewer?.review(upgrade, due);
    }
  }
  screen.release();
  return status;
}

async function conclude(
  temporal: Temporal,
  upgrade: Upgrade,
  status: UpgradeStatus,
): Promise<void> {
  if (status.state === 'failed') {
    const Failure =
      (await failureTypeOf(temporal, upgrade.id)) === FAILURES.badInput ? InputError : RefitError;
    throw new Failure(`${headline(status)} could not go on.`, status.detail ?? '');
  }
  if (status.state === 'running')
    console.error('Stopped. The upgrade keeps its place, and the same command takes it up again.');
  if (status.state !== 'completed') process.exitCode = 1;
  else if (status.steps.length === 0)
    console.error(
      `There was nothing to do: no pin is behind ${status.to}, and Refit never goes back.`,
    );
}

/** Starts a job as a workflow, or joins it, and follows it to its end. */
export function launch(target: Target, job: Job, flags: WorkflowFlags): Promise<void> {
  return withTemporal(async (temporal) => {
    const request = {
      ...target,
      job,
      pollMs: flags.poll,
      again: flags.again,
      searchable: await ensureSearchAttributes(temporal),
    };
    const queue = await queueFor(temporal, upgradeId(target), flags.detach === true);
    const upgrade = await startUpgrade(temporal, request, queue);
    const start = firstStatus(request);
    if (flags.detach) return announce(temporal, upgrade, start, flags);
    const status = await withWorkerFor(temporal, upgrade, () =>
      follow(temporal, upgrade, start, flags),
    );
    if (flags.json) report(flags, { upgrades: [status] }, String);
    await conclude(temporal, upgrade, status);
  });
}
