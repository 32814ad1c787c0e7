import { pathMatcher } from '@refit/config';
import type { PinInContext, Project } from '../project';
import { isCommand } from './commands';
import type { Item } from './items';
import { literal, pathsNamedBy, type NamedPaths } from './named-paths';
import type { Task } from './tasks';

const IDENTIFIER = /^\.?(?=\w*(?:_|[a-z][A-Z]))\w+$/;
export const GO_LIBRARIES = /client-go|controller-runtime|k8s\.io\/\w/;
const GO_MOD = /(?:^|\/)go\.(?:mod|sum|work)$/;
const REMOVES_OLDEST = /\b(?:remove|drop|delete|destroy|retire)\b[^.]*\bold(?:est)?\b/i;
const ADDS = /\badd\b/i;
const PRE_RELEASE = /\b(?:alphas?|betas?|rcs?|pre-?releases?|release candidates?)\b/i;

/** By what a task names: a file and the variables of most of its pins, down to other variables. */
const FIT = { variables: 3, file: 2, folder: 1, otherVariables: 0 };

/** The files that a task's step gets, of those that it names. */
export interface Claim {
  task: Task;
  /** Whether this is the built-in `client-go` step, which alone may edit go.mod. */
  isClientGo: boolean;
  named: Map<Item, NamedPaths>;
  paths: string[];
  pins: PinInContext[];
  /** Earlier tasks that add the new version to files from which this one removes the oldest. */
  retires: Task[];
}

/** The variables and keys that an item names. */
export function identifiersOf(item: Item): string[] {
  const names = item.quotes.filter((quote) => IDENTIFIER.test(quote) && !isCommand(quote));
  return names.map((name) => name.replace(/^\./, ''));
}

export function isUnder(pin: PinInContext, identifier: string): boolean {
  return pin.context.split(/\W+/).includes(identifier);
}

function globsOf({ named }: Claim, side: keyof NamedPaths): string[] {
  return [...new Set([...named.values()].flatMap((paths) => paths[side]))];
}

/** How well a task accounts for a file's pins, where it names the file. More is better. */
function fitOf(claim: Claim, path: string, pins: PinInContext[]): number | undefined {
  const globs = globsOf(claim, 'include');
  if (!pathMatcher(globs)(path) || pathMatcher(globsOf(claim, 'exclude'))(path)) return undefined;
  // Refit moves pins to releases only.
  const handicap = PRE_RELEASE.test(claim.task.item.text) ? 0.5 : 0;
  if (!globs.includes(literal(path))) return FIT.folder - handicap;
  const identifiers = claim.task.items.flatMap(identifiersOf);
  if (identifiers.length === 0) return FIT.file - handicap;
  const explained = pins.filter((pin) => identifiers.some((name) => isUnder(pin, name)));
  return (explained.length * 2 >= pins.length ? FIT.variables : FIT.otherVariables) - handicap;
}

function isRetiring({ task }: Claim): boolean {
  return REMOVES_OLDEST.test(task.item.text) && !task.items.some(({ text }) => ADDS.test(text));
}

/** Gives a file's pins to one of the tasks that name it. A later one may retire what that adds. */
function settle(claims: Claim[], path: string, pins: PinInContext[]): void {
  const rivals = claims.flatMap((claim) => {
    const fit = fitOf(claim, path, pins);
    return fit === undefined ? [] : [{ claim, fit }];
  });
  const retiring = rivals.slice(1).find(({ claim }) => isRetiring(claim))?.claim;
  const [winner] = rivals.filter(({ claim }) => claim !== retiring).sort((a, b) => b.fit - a.fit);
  if (!winner) return;
  winner.claim.pins.push(...pins);
  if (retiring && claims.indexOf(retiring) > claims.indexOf(winner.claim)) {
    retiring.retires = [...new Set([...retiring.retires, winner.claim.task])];
  }
}

export function pinsIn(pins: PinInContext[], globs: string[]): PinInContext[] {
  const matches = pathMatcher(globs);
  return pins.filter(({ path }) => matches(path));
}

/** The globs that a task named, less the files whose pins went elsewhere. */
function pathsOf(claim: Claim, pins: PinInContext[]): string[] {
  const kept = globsOf(claim, 'include').filter((glob) => {
    const isOwn = pinsIn(pins, [glob]).length === 0 || pinsIn(claim.pins, [glob]).length > 0;
    return isOwn && !GO_MOD.test(glob);
  });
  if (kept.length === 0) return [];
  const named = [...kept, ...globsOf(claim, 'exclude').map((glob) => `!${glob}`)];
  const foreign = pinsIn(pins, named).filter((pin) => !claim.pins.includes(pin));
  return [...new Set([...named, ...foreign.map(({ path }) => `!${literal(path)}`)])];
}

function isAboutGoLibraries({ items }: Task): boolean {
  return items.some(({ text }) => GO_LIBRARIES.test(text) && /\bgo\.mod\b|\bgo get\b/.test(text));
}

/** Shares the repository's pins out among the tasks, so that each pin has at most one. */
export function claimFiles(tasks: Task[], { files, pins }: Project): Claim[] {
  const clientGo =
    tasks.find(isAboutGoLibraries) ??
    tasks.find(({ item }) => /^(?:bump|update|upgrade)\b[^.]*\bclient-go\b/i.test(item.text));
  const claims = tasks.map((task): Claim => ({
    task,
    isClientGo: task === clientGo,
    named: new Map(task.items.map((item) => [item, pathsNamedBy(item, files)])),
    paths: [],
    pins: task === clientGo ? pins.filter(({ kind }) => kind === 'client-go') : [],
    retires: [],
  }));

  const free = pins.filter(({ path }) => !GO_MOD.test(path));
  for (const path of new Set(free.map((pin) => pin.path))) {
    settle(
      claims,
      path,
      free.filter((pin) => pin.path === path),
    );
  }
  return claims.map((claim) => ({ ...claim, paths: pathsOf(claim, pins) }));
}
