import type { PinInContext } from '../project';
import { identifiersOf, isUnder, pinsIn, type Claim } from './claims';
import { ABOUT_A_VERSION, asksForMore } from './clauses';
import { commandsOf } from './commands';
import type { Item } from './items';

/** "Prior art: URL", "Pull request:" or "Note: …" asks for nothing. */
const REMARK = /^(?:note\b|[^:]{1,60}:\s*(?:https?:\S+|#\d+)?$)/i;
const DONE_BY_CLIENT_GO = /^go (?:get|mod|work)\b/;

/** The commands of an item that its step does not run by itself. */
export function openCommands(item: Item, claim: Claim): string[] {
  return commandsOf(item).filter((it) => !(claim.isClientGo && DONE_BY_CLIENT_GO.test(it)));
}

function isRemark(item: Item): boolean {
  return (
    !item.isTask && item.children.length === 0 && item.blocks.length === 0 && REMARK.test(item.text)
  );
}

/** The step's pins that an item is about. None, unless each file that it names has some. */
function pinsMeantBy(item: Item, claim: Claim, inherited: PinInContext[]): PinInContext[] {
  if (claim.isClientGo && /\bgo\.mod\b|client-go/.test(item.text)) return claim.pins;
  const moving = claim.pins.filter(({ moves }) => moves);
  const perGlob = (claim.named.get(item)?.include ?? []).map((glob) => pinsIn(moving, [glob]));
  if (perGlob.some((pins) => pins.length === 0)) return [];
  const identifiers = identifiersOf(item);
  const isRelated = identifiers.length > 0 || ABOUT_A_VERSION.test(item.text);
  const pins = perGlob.length > 0 ? perGlob.flat() : isRelated ? inherited : [];
  if (identifiers.length === 0) return pins;
  return pins.filter((pin) => identifiers.some((name) => isUnder(pin, name)));
}

function collect(item: Item, claim: Claim, inherited: PinInContext[]): Item[] {
  const pins = pinsMeantBy(item, claim, inherited);
  const work = item.children.filter((child) => !isRemark(child));
  const below = work.flatMap((child) => collect(child, claim, pins));
  const isDone = pins.length > 0 && !asksForMore(item);
  // An item that names no file of its own and has work below it is done when that work is.
  const isSummary = work.length > 0 && claim.named.get(item)?.include.length === 0;
  const isSettled = openCommands(item, claim).length === 0 && (isDone || isSummary);
  if (isSettled && below.length === 0) return [];
  return [item, ...item.children.filter(isRemark), ...below];
}

/** The items that moving the step's pins does not finish, and the items that they stand under. */
export function leftoversOf(claim: Claim): Set<Item> {
  return new Set(collect(claim.task.item, claim, []));
}
