import { hostname } from 'node:os';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, type Target, type UpgradeStatus } from '@refit/model';
import {
  describeUpgrade,
  ensureSearchAttributes,
  hasService,
  queueFor,
  startUpgrade,
  upgradeId,
} from '@refit/runtime';
import type { Temporal, Upgrade } from '@refit/runtime';
import pLimit, { type LimitFunction } from 'p-limit';
import type { TargetFlags } from '../target';
import type { WorkflowFlags } from '../upgrades/flags';
import { statesOf } from '../upgrades/follow';
import { interruption } from '../upgrades/interrupt';
import { upgradeJob } from '../upgrades/job';
import { targetOf } from '../upgrades/launch';
import { onServerOf, withOwnWorker } from '../upgrades/own-worker';
import type { Member } from './members';
import type { Roster } from './roster';

/** Following waiting upgrades asks Temporal 20 times a second at most, however many there are. */
const REST_PER_UPGRADE_MS = 50;

export interface FleetFlags extends TargetFlags, WorkflowFlags {
  parallel: number;
}

interface Located {
  member: Member;
  target: Target;
  /** The task queue of its running upgrade, or else the one for a new upgrade. */
  queue: string;
}

/** A pending step with no detail is about to start; one that waits for others names them. */
function isBusy({ open, status: { steps } }: Upgrade): boolean {
  const inHand = steps.some(
    ({ state, detail }) =>
      state === 'working' || state === 'acting' || (state === 'pending' && detail === ''),
  );
  return open && (steps.length === 0 || inHand);
}

/** Upgrades a list of repositories. A failure is a row in the roster, and stops nothing else. */
export class FleetRun {
  private readonly slots: LimitFunction;
  private readonly signal = interruption();

  constructor(
    private readonly temporal: Temporal,
    private readonly file: string,
    private readonly roster: Roster,
    private readonly flags: FleetFlags,
  ) {
    this.slots = pLimit(flags.parallel);
  }

  async run(members: Member[]): Promise<void> {
    const located = this.withoutRepeats(await this.slots.map(members, (one) => this.locate(one)));
    const searchable = await ensureSearchAttributes(this.temporal);
    if (this.flags.detach) return this.handOver(located, searchable);
    await withOwnWorker(
      this.temporal,
      located.map(({ queue }) => queue),
      onServerOf(located.map(({ target }) => target)),
      () => Promise.all(located.map((one) => this.carryThrough(one, searchable))),
    );
  }

  private fail(member: Member, error: unknown, target?: Target): undefined {
    const status: UpgradeStatus = {
      // A line that could not be read is not repeated, since it may hold a password.
      repo: target?.repo.name ?? member.where,
      base: target?.base ?? member.base ?? '',
      to: this.flags.to,
      title: '',
      state: 'failed',
      detail: messageOf(error),
      steps: [],
    };
    this.roster.update(member, status);
  }

  private async locate(member: Member): Promise<Located | undefined> {
    const { forge, base, detach = false } = this.flags;
    if (this.signal.aborted) return undefined;
    try {
      const target = await targetOf(member.place, { forge, base: member.base ?? base });
      const known = await describeUpgrade(this.temporal, upgradeId(target));
      // A queue costs a worker of its own, so a list's repositories on one server share one.
      const name = [hostname(), resolve(this.file), target.repo.server].join(' ');
      const queue = known?.open ? known.queue : await queueFor(this.temporal, name, detach);
      return { member, target, queue };
    } catch (error) {
      return this.fail(member, error);
    }
  }

  private withoutRepeats(located: (Located | undefined)[]): Located[] {
    const byId = new Map<string, Located>();
    for (const one of located.filter((each) => each !== undefined)) {
      if (byId.has(upgradeId(one.target))) this.roster.drop(one.member);
      else byId.set(upgradeId(one.target), one);
    }
    return [...byId.values()];
  }

  private async start(one: Located, searchable: boolean): Promise<Upgrade | undefined> {
    const { member, target, queue } = one;
    const { poll: pollMs, again } = this.flags;
    if (this.signal.aborted) return undefined;
    try {
      const job = await upgradeJob(member.place, target, this.flags);
      const request = { ...target, job, pollMs, again, searchable };
      const upgrade = await startUpgrade(this.temporal, request, queue);
      this.roster.update(member, upgrade.status);
      return upgrade;
    } catch (error) {
      return this.fail(member, error, target);
    }
  }

  /** Shows the upgrade's states while it is open and `goOn`, and returns the last. */
  private async follow(
    member: Member,
    first: Upgrade,
    goOn: (upgrade: Upgrade) => boolean | Promise<boolean>,
  ): Promise<Upgrade> {
    let last = first;
    for await (last of statesOf(this.temporal, first, this.signal)) {
      this.roster.update(member, last.status);
      if (!last.open || !(await goOn(last))) break;
    }
    return last;
  }

  private async carryThrough(one: Located, searchable: boolean): Promise<void> {
    const settled = await this.slots(async () => {
      const upgrade = await this.start(one, searchable);
      return upgrade && this.follow(one.member, upgrade, isBusy);
    });
    if (settled) await this.follow(one.member, settled, () => this.rest());
  }

  private rest(): Promise<boolean> {
    const running = this.roster.upgrades.filter(({ state }) => state === 'running');
    // One signal for all would gather a listener for each repository.
    const signal = AbortSignal.any([this.signal]);
    return sleep(running.length * REST_PER_UPGRADE_MS, true, { signal }).catch(() => false);
  }

  /** Returns once the last has started. With no service yet, no slot would ever come free. */
  private async handOver(located: Located[], searchable: boolean): Promise<void> {
    const paced = await hasService(this.temporal);
    await this.slots.map(located, async (one) => {
      const upgrade = await this.start(one, searchable);
      if (!upgrade || !paced) return;
      await this.follow(one.member, upgrade, (now) => isBusy(now) && this.slots.pendingCount > 0);
    });
  }
}
