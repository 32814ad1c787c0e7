import { lstat, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Catalog } from '@refit/catalog';
import { findConfig } from '@refit/config';
import { parseConfig } from '@refit/config/schema';
import { writeWhole } from '@refit/files';
import { InputError, RefitError } from '@refit/model';
import { parseChecklist, type Item } from './checklist/items';
import { stepsFromChecklist } from './checklist/steps';
import { render, type Draft } from './draft';
import { inspectProject } from './project';
import { draftSettings } from './settings';
import { suggestSteps } from './suggestions';

const MAX_CHECKLIST_BYTES = 2 ** 16;
const CHECKLIST_REMEDY = 'Give a Markdown file that holds the upgrade checklist.';

const CHECKLIST_GUIDE: Draft = {
  comments: [
    'The steps come from a checklist. Moving the pins does what is quoted over a step, and its',
    '`manual` is left for a person. To hand a command to Refit, check it, take away its `#`, and',
    'take it out of `manual`. Steps run side by side, unless one `needs` another.',
  ],
};

export interface Proposal {
  /** The content of a `refit.yaml`. */
  text: string;
  /** The steps that it puts into effect. */
  steps: { id: string; manual: boolean }[];
}

async function readChecklist(path: string): Promise<Item[]> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) throw new InputError(`${path} is not a file.`, CHECKLIST_REMEDY);
  if (/\.ya?ml$/i.test(path)) throw new InputError(`${path} is YAML.`, CHECKLIST_REMEDY);
  if (stats.size > MAX_CHECKLIST_BYTES) {
    const message = `${path} is larger than ${MAX_CHECKLIST_BYTES / 1024} kB.`;
    throw new InputError(message, 'Copy the checklist into a file of its own.');
  }
  return parseChecklist(new TextDecoder().decode(await readFile(path)), path);
}

/** A configuration for the repository in `dir`, with the steps of the `checklist` file if given. */
export async function proposeConfig(
  dir: string,
  options: { catalog: Catalog; checklist?: string },
): Promise<Proposal> {
  const items =
    options.checklist === undefined ? undefined : await readChecklist(options.checklist);
  const project = await inspectProject(dir, options.catalog);
  const settings = await draftSettings(project);
  const text = items
    ? render([...settings, CHECKLIST_GUIDE], stepsFromChecklist(items, project))
    : render(settings, suggestSteps(project));
  const { steps } = parseConfig(text, 'the new refit.yaml');
  return { text, steps: [...steps].map(([id, step]) => ({ id, manual: Boolean(step.manual) })) };
}

/** Writes the configuration and gives its path. One that exists is replaced only by `force`. */
export async function writeConfig(dir: string, text: string, force: boolean): Promise<string> {
  const existing = await findConfig(dir);
  const path = join(dir, existing ?? 'refit.yaml');
  if (existing && !force) {
    const remedy = 'Pass --print to see the new one, or --force to replace it.';
    throw new RefitError(`${path} exists already.`, remedy);
  }
  if (existing && !(await lstat(path)).isFile()) {
    throw new InputError(`${path} is not a plain file.`, 'Remove it, and run this again.');
  }
  await writeWhole(path, text);
  return path;
}
