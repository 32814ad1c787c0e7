import { printable, type UpgradeStatus } from '@refit/model';
import { createLogUpdate } from 'log-update';
import { board, headline, linksOf, stepLine } from './view';

interface Screen {
  show(status: UpgradeStatus): void;
  /** Leaves what is shown where it is, so that something else can print below. */
  release(): void;
}

function liveScreen(ui: string | undefined): Screen {
  const update = createLogUpdate(process.stdout, { showCursor: true });
  return { show: (status) => update(`${board(status, ui)}\n`), release: () => update.done() };
}

/** One line for each thing that changes. */
function plainScreen(ui: string | undefined, print: (line: string) => void): Screen {
  const printed = new Map<string, string>();
  function say(topic: string, line: string): void {
    if (printed.get(topic) !== line && line !== '') print(line);
    printed.set(topic, line);
  }
  return {
    show(status) {
      for (const line of [headline(status), ...linksOf(status, ui)]) say(line, line);
      for (const step of status.steps) say(`step ${step.id}`, stepLine(step));
      say('detail', printable(status.detail ?? ''));
      if (status.state !== 'running') say('state', `${status.title}: ${status.state}`);
    },
    release: () => undefined,
  };
}

/** Under `--json`, progress goes to standard error. */
export function openScreen(ui: string | undefined, json: boolean | undefined): Screen {
  if (json) return plainScreen(ui, console.error);
  return process.stdout.isTTY ? liveScreen(ui) : plainScreen(ui, console.log);
}
