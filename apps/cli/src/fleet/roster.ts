import { oneLine, type UpgradeStatus } from '@refit/model';
import { createLogUpdate } from 'log-update';
import { report, type JsonFlag } from '../output';
import { overview, progressOf } from '../upgrades/view';
import type { Member } from './members';

/** The table's header, the count below it, and the cursor's line. */
const OTHER_LINES = 4;

function summaryOf(status: UpgradeStatus): string {
  const paused = status.steps.filter(({ state }) => state === 'paused').map(({ id }) => id);
  const trouble = paused.length > 0 ? `paused: ${paused.join(', ')}` : status.detail;
  const parts = [status.state, `${progressOf(status)} steps`, trouble].filter(Boolean);
  return oneLine(`${status.repo}: ${parts.join(', ')}`);
}

/** Where each member of a fleet stands: a live table where it fits, else a line for each change. */
export class Roster {
  private readonly statuses: Map<Member, UpgradeStatus | undefined>;
  private readonly live?: ReturnType<typeof createLogUpdate>;

  constructor(
    members: Member[],
    private readonly flags: JsonFlag,
  ) {
    this.statuses = new Map(members.map((member) => [member, undefined]));
    if (!flags.json && process.stdout.isTTY && members.length + OTHER_LINES <= process.stdout.rows)
      this.live = createLogUpdate(process.stdout, { showCursor: true });
  }

  get upgrades(): UpgradeStatus[] {
    return [...this.statuses.values()].filter((status) => status !== undefined);
  }

  /** How many have yet to get their turn. */
  get queued(): number {
    return this.statuses.size - this.upgrades.length;
  }

  drop(member: Member): void {
    this.statuses.delete(member);
  }

  update(member: Member, status: UpgradeStatus): void {
    const before = this.statuses.get(member);
    this.statuses.set(member, status);
    if (this.live) this.live(this.table());
    else if (!before || summaryOf(before) !== summaryOf(status)) console.error(summaryOf(status));
  }

  finish(): void {
    this.live?.clear();
    report(this.flags, { upgrades: this.upgrades, queued: this.queued }, () => this.table());
  }

  private table(): string {
    return overview(this.upgrades) + (this.queued > 0 ? `\n\n${this.queued} not started.` : '');
  }
}
