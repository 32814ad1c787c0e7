import { flatten, type Item } from './items';

/** A part of the checklist that becomes one step. */
export interface Task {
  item: Item;
  /** The item and all below it. */
  items: Item[];
  /** The items that it was split from, outermost first. */
  above: Item[];
  /** The phase that comes before it under the same item. */
  follows?: Task;
}

/** An item with two or more checklists of its own below it is a series of phases. */
function hasPhases(item: Item): boolean {
  const phases = item.children.filter(
    (child) => child.isTask && child.children.some(({ isTask }) => isTask),
  );
  return phases.length >= 2;
}

/** A bullet without a box over items with boxes is only their heading. */
function isHeading(item: Item): boolean {
  return !item.isTask && item.children.some(({ isTask }) => isTask);
}

function split(item: Item, above: Item[]): Task[] {
  if (!hasPhases(item) && !isHeading(item)) return [{ item, items: flatten(item), above }];
  const tasks = item.children.flatMap((child) => split(child, [...above, item]));
  if (item.isTask) {
    for (const [index, task] of tasks.entries()) task.follows ??= tasks[index - 1];
  }
  return tasks;
}

export function tasksOf(checklist: Item[]): Task[] {
  return checklist.flatMap((item) => split(item, []));
}
