import type { StepEnd, Watch } from '@refit/model';
import {
  CancellationScope,
  continueAsNew,
  isCancellation,
  sleep,
  workflowInfo,
} from '@temporalio/workflow';
import { call } from './calls';
import { StepRun, type StepInput } from './step-run';

interface Ending {
  state: StepEnd;
  detail: string;
}

const SKIPPED: Ending = { state: 'skipped', detail: '' };

/** One checklist item: wait, open a pull request, wait for its merge, act. */
export async function step(input: StepInput): Promise<void> {
  const run = new StepRun(input);
  let ending = SKIPPED;
  try {
    if (!input.skipped) ending = await run.scope.run(() => carryThrough(run));
  } catch (error) {
    if (!isCancellation(error)) throw error;
  }
  await CancellationScope.nonCancellable(async () => {
    if (ending === SKIPPED && !input.skipped && run.stoppedBy !== 'skip') {
      return run.report({ state: 'cancelled', detail: '' });
    }
    const progress = { ...run.progress, ...ending, digest: undefined };
    await run.persist(() =>
      call(`Record the step as ${ending.state}`).endStep({ ...input.ref, progress }),
    );
    await run.report(progress);
  });
}

async function carryThrough(run: StepRun): Promise<Ending> {
  if (run.progress.number === undefined) await waitUntilReady(run);
  const ending = (await prepare(run, false)) ?? (await passGate(run));
  if (ending) return ending;
  if (run.input.outline.acts) await act(run);
  return { state: 'done', detail: '' };
}

async function waitUntilReady(run: StepRun): Promise<void> {
  const { outline, ref } = run.input;
  if (!outline.wait) return;
  const { date, command, everyMs } = outline.wait;
  if (date && Date.parse(date) > Date.now()) {
    await run.report({ state: 'waiting', detail: `until ${date}` });
    await sleep(Date.parse(date) - Date.now(), { summary: `Wait until ${date}` });
  }
  if (!command) return;
  await run.report({ state: 'waiting', detail: 'until its wait command succeeds' });
  while (!(await run.persist(() => call('Run the wait command').checkReady(ref)))) {
    await sleep(everyMs, { summary: 'Wait, then run the command again' });
    await keepHistoryShort(run);
  }
}

/** Brings the branch and the pull request up to date. Ends the step if there is nothing to do. */
async function prepare(run: StepRun, retry: boolean): Promise<Ending | undefined> {
  const { outline, ref } = run.input;
  await run.report({ state: 'working', detail: '' });
  const prepared = await run.persist(() =>
    call(`Open the pull request: ${outline.title}`).prepareStep({ ...ref, retry }),
  );
  if (prepared.result === 'nothing-to-do')
    return { state: 'nothing-to-do', detail: prepared.detail };
  const { number, url, head } = prepared;
  run.forgetSighting();
  await run.report({ state: 'in-review', pullRequest: url, number, head });
  return undefined;
}

/** Returns once the pull request has merged, or with an ending if it is no longer needed. */
async function passGate(run: StepRun): Promise<Ending | undefined> {
  for (;;) {
    const news = await run.nextNews();
    switch (news.next) {
      case 'wait':
      case 'pause':
        await run.report({
          state: news.next === 'wait' ? 'in-review' : 'paused',
          detail: news.detail,
        });
        break;
      case 'retry':
      case 'refresh': {
        const ending = await prepare(run, news.next === 'retry');
        if (ending) return ending;
        break;
      }
      case 'merged':
        return undefined;
    }
    await keepHistoryShort(run);
  }
}

/** Runs the action and `after`. Only a person's `retry` raises the attempt. */
async function act(run: StepRun): Promise<void> {
  const { outline, ref, issue } = run.input;
  const activities = call(`Act on the merged commit: ${outline.title}`);
  let attempt = 1;
  for (;;) {
    await run.report({ state: 'acting', detail: '' });
    const acted = await run.persist(() =>
      activities.actAfterMerge({ ...ref, issue, attempt, watch: watchOf(run) }),
    );
    if (acted.result === 'done') return;
    if (acted.result === 'stopped') {
      if (await run.pause(acted.detail, false)) attempt = acted.attempt + 1;
      continue;
    }
    run.forgetSighting();
    await run.report({ state: 'in-review', detail: acted.detail, digest: acted.digest });
    for (let news = await run.nextNews(); news.next !== 'merged'; news = await run.nextNews()) {
      if (news.next === 'wait') await run.report({ detail: news.detail });
    }
  }
}

function watchOf({ input, progress }: StepRun): Watch {
  const { id, gate, acts } = input.outline;
  return { id, gate, acts, number: progress.number as number, digest: progress.digest };
}

/** Starting over is safe, since every activity finds what it made before. */
async function keepHistoryShort(run: StepRun): Promise<void> {
  if (workflowInfo().continueAsNewSuggested && !run.stoppedBy) {
    await continueAsNew<typeof step>({ ...run.input, progress: run.progress });
  }
}
