import { setTimeout as sleep } from 'node:timers/promises';
import type { Order, StepStatus, UpgradeStatus } from '@refit/model';
import { describeUpgrade, isAlive, signalUpgrade, upgradeId } from '@refit/runtime';
import type { Client } from '@temporalio/client';
import type { Trial } from './trial';
import type { World } from './world';

const GLANCE_MS = 2000;
/** How long a claimant that is alive gets to start its command. */
const PATIENCE_MS = 20_000;
const NO_RESULT = /by process (?<pid>\d+) .* left no result/;

/** Reviews a trial's pull requests and answers its pauses, as a careful maintainer would. */
export class Person {
  /** What they said to an `after` that left no result. */
  readonly orders: Order['verb'][] = [];
  /** Any other pause is a fault that Refit did not survive by itself. */
  readonly surprises: string[] = [];
  private readonly id: string;
  private readonly handled = new Set<string>();
  private readonly firstSeen = new Map<string, number>();

  constructor(
    private readonly temporal: { client: Client },
    private readonly world: World,
    private readonly trial: Trial,
  ) {
    this.id = upgradeId({ repo: trial.repo, base: 'main' });
  }

  /** Returns the upgrade's last status, once it has ended or `limitMs` have passed. */
  async attend(limitMs: number): Promise<UpgradeStatus | undefined> {
    let status: UpgradeStatus | undefined;
    for (const end = Date.now() + limitMs; Date.now() < end; await sleep(GLANCE_MS)) {
      // While Temporal is down, the next glance tries again.
      const upgrade = await describeUpgrade(this.temporal, this.id).catch(() => undefined);
      status = upgrade?.status ?? status;
      if (upgrade?.open === false) break;
      await Promise.allSettled(upgrade?.status.steps.map((step) => this.respond(step)) ?? []);
    }
    return status;
  }

  private async once(deed: string, work: () => Promise<void>): Promise<void> {
    if (this.handled.has(deed)) return;
    await work();
    this.handled.add(deed);
  }

  private async respond(step: StepStatus): Promise<void> {
    if (step.state === 'in-review') await this.review(step);
    if (step.state === 'paused') await this.unpause(step);
  }

  /** The check turns green first, and Refit gets a look at a gate that lacks only its approval. */
  private async review({ number, head, detail }: StepStatus): Promise<void> {
    const { remote } = this.trial;
    if (number === undefined || head === undefined) return;
    const wasGreen = this.handled.has(`check ${head}`);
    await this.once(`check ${head}`, async () => {
      await remote.setCheck(head, 'ci', 'passed');
      await signalUpgrade(this.temporal, this.id, 'look');
    });
    if (!wasGreen || !detail.includes('approval')) return;
    await this.once(`approve ${head}`, async () => {
      await remote.review(number, 'reviewer', 'approved');
      await signalUpgrade(this.temporal, this.id, 'look');
    });
  }

  /** Skip what has run, retry what never began, and wait while that cannot be told yet. */
  private verdictOn(detail: string, pid: number): Order['verb'] | undefined {
    const since = this.firstSeen.get(detail) ?? Date.now();
    this.firstSeen.set(detail, since);
    const notes = this.world.notesOf(this.trial.root);
    if (notes.length > 0) return notes.includes('end') ? 'skip' : undefined;
    return isAlive(pid) && Date.now() - since < PATIENCE_MS ? undefined : 'retry';
  }

  private async unpause({ id: step, detail }: StepStatus): Promise<void> {
    const pid = NO_RESULT.exec(detail)?.groups?.pid;
    const verb = pid ? this.verdictOn(detail, Number(pid)) : 'retry';
    if (!verb) return;
    await this.once(`${step} ${detail}`, async () => {
      await signalUpgrade(this.temporal, this.id, { verb, step, release: true });
      if (pid) this.orders.push(verb);
      else this.surprises.push(`${step} paused: ${detail}`);
    });
  }
}
