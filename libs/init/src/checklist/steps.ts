import { defaultNeeds } from '@refit/config';
import type { Keys, StepDraft } from '../draft';
import type { Project } from '../project';
import { claimFiles, GO_LIBRARIES, type Claim } from './claims';
import { commandsOf, isGenerator, sortCommands } from './commands';
import type { Item } from './items';
import { leftoversOf, openCommands } from './leftovers';
import { tasksOf, type Task } from './tasks';
import { idOf, titleOf } from '../titles';

const REFERS_BACK =
  /^(?:after|then|once|finally)\b|\b(?:above|previous) (?:PR|pull request|step|change)/i;
const WAITS = /^(?:check|ensure|make sure|wait)\b/i;
const CONDITION = /^(?:if|when)\b[^,]*/;
const API_DOCS = /\b(?:api|crd)s?-?(?:docs?|ref)/;
const PREREQUISITES = /^(?:prerequisites?|requirements?|before)\b/i;

/** Writes the items that `isShown` picks as a Markdown list. */
function outline(item: Item, isShown: (item: Item) => boolean): string[] {
  const below = item.children.flatMap((child) => outline(child, isShown));
  if (!isShown(item)) return below;
  const [first, ...rest] = item.markdown.split('\n');
  return [`- ${first}`, ...[...rest, ...below].map((line) => `  ${line}`)];
}

function titleFor({ items }: Task): string {
  const [own, next] = items.map(({ text }) => titleOf(text)).filter(Boolean);
  if (own && next && PREREQUISITES.test(own)) return `${own}: ${next}`;
  return own ?? 'Follow the checklist';
}

/** For "If gRPC has moved, …": the Go module that the condition names last. */
function conditionOf({ text }: Item, modules: string[]): Keys {
  const words = CONDITION.exec(text.toLowerCase())?.[0].split(/[^\w-]+/) ?? [];
  const named = words.flatMap((word) => modules.find((it) => it.endsWith(`/${word}`)) ?? []);
  return named.length > 0 ? { when: { modules: named.slice(-1) } } : {};
}

function isReadinessCheck({ task }: Claim): boolean {
  return WAITS.test(task.item.text) && GO_LIBRARIES.test(task.item.text);
}

/** The earlier tasks that this one waits for. Everything else runs side by side. */
function needsOf(claim: Claim, earlier: Claim[], commands: string[]): Task[] {
  const { item, follows } = claim.task;
  const previous = earlier.at(-1)?.task;
  const needs = [follows];
  if (REFERS_BACK.test(item.text) || PREREQUISITES.test(previous?.item.text ?? '')) {
    needs.push(previous);
  }
  if (commands.some(isGenerator) || item.text.includes('client-go')) {
    needs.push(earlier.find(({ isClientGo }) => isClientGo)?.task);
  }
  if (claim.isClientGo) needs.push(...earlier.filter(isReadinessCheck).map(({ task }) => task));
  return needs.filter((task) => task !== undefined);
}

function generatesApiDocs({ task }: Claim): boolean {
  return task.items.flatMap(commandsOf).some((it) => isGenerator(it) && API_DOCS.test(it));
}

/** A task that a built-in step does takes its id, so that the work is not planned twice. */
function nameSteps(claims: Claim[]): (task: Task) => string {
  // api-docs needs client-go, so one that the checklist puts before it could close a cycle.
  const apiDocs = claims.slice(claims.findIndex((it) => it.isClientGo) + 1).find(generatesApiDocs);
  const ids = new Map<Task, string>();
  for (const claim of claims) {
    if (claim.isClientGo) ids.set(claim.task, 'client-go');
    else if (claim === apiDocs) ids.set(claim.task, 'api-docs');
    else ids.set(claim.task, idOf(titleFor(claim.task), [...ids.values()]));
  }
  return (task) => ids.get(task) as string;
}

/** A step retires one other. Each further one that a task retires gets a step of its own. */
function retirement(id: string, needs: string[]): StepDraft {
  const title = `Remove the oldest Kubernetes version after ${id}`;
  return { id: `${id}.retire`, keys: { title, needs, retires: id } };
}

/**
 * A step for each task of a checklist. Every item ends up in `why`, in `manual` or, where moving
 * the pins does all that it asks, in the comment over its step.
 */
export function stepsFromChecklist(checklist: Item[], project: Project): StepDraft[] {
  const claims = claimFiles(tasksOf(checklist), project);
  const idFor = nameSteps(claims);
  const claimed = new Set(claims.flatMap(({ pins }) => pins));
  const kindsLeft: string[] = project.pins.filter((it) => !claimed.has(it)).map(({ kind }) => kind);

  return claims.flatMap((claim, index) => {
    const { task } = claim;
    const id = idFor(task);
    const left = leftoversOf(claim);
    const commands = [...new Set(task.items.flatMap((item) => openCommands(item, claim)))];
    const needs = new Set([
      ...needsOf(claim, claims.slice(0, index), commands).map(idFor),
      ...defaultNeeds(id).filter((need) => kindsLeft.includes(need)),
    ]);
    const [retires, ...more] = claim.retires.map(idFor);
    const retirements = more.map((it) => retirement(it, [...needs]));
    const context = task.above.map(({ markdown }) => markdown).join(' ');
    const keys = {
      title: claim.isClientGo ? undefined : titleFor(task),
      why: context.trim() || undefined,
      paths: claim.paths,
      needs: [...needs, ...retirements.map((step) => step.id)],
      retires,
      manual: outline(task.item, (item) => left.has(item)).join('\n') || undefined,
    };
    const comments = outline(task.item, (item) => !left.has(item));
    const suggested = { ...conditionOf(task.item, project.goModules), ...sortCommands(commands) };
    return [...retirements, { id, comments, keys, suggested }];
  });
}
