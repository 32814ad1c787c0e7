import type { TreeResult } from '../report';
import type { Node } from '../yaml/node';

/** Picks objects, as a patch's target or its own header does. What is left out matches anything. */
interface Selector {
  group?: string;
  version?: string;
  kind?: string;
  name?: string;
}

/** What became of the objects that a selector picks. */
export type Fate =
  | { type: 'moved'; kind: string; from: string; to: string }
  /** Some moved, and others stayed or moved elsewhere. */
  | { type: 'mixed' }
  | { type: 'stayed' };

const PATTERN = /[*+|^$[\]()]/;

export function selectorOf(node: Node): Selector {
  const [group, version] = node.get('apiVersion')?.text?.split('/') ?? [];
  return {
    group: node.get('group')?.text ?? (version && group),
    version: node.get('version')?.text ?? version,
    kind: node.get('kind')?.text,
    name: (node.get('name') ?? node.get('metadata', 'name'))?.text,
  };
}

export function fateOf(selector: Selector, { converted, left }: TreeResult): Fate {
  const objects = [
    ...converted.filter(({ from, to }) => from !== to),
    ...left.map(({ kind = '', name, apiVersion = '' }) => ({
      kind,
      name,
      from: apiVersion,
      to: '',
    })),
  ].filter(({ kind, from }) => {
    const [group, version] = from.split('/');
    return (
      version !== undefined &&
      (selector.kind ?? kind) === kind &&
      (selector.group ?? group) === group &&
      (selector.version ?? version) === version
    );
  });
  const wanted = selector.name;
  const exact = objects.filter(({ name }) => name === wanted);
  // An overlay may know the object by a pattern, or by the prefix and suffix that a base gave it.
  const loose = objects.filter(
    ({ name = '' }) => !wanted || PATTERN.test(wanted) || wanted.includes(name),
  );
  const picked = wanted && exact.length > 0 ? exact : loose;

  const moved = picked.find(({ to }) => to !== '');
  if (!moved) return { type: 'stayed' };
  if (picked.some(({ to }) => to !== moved.to)) return { type: 'mixed' };
  return { type: 'moved', kind: moved.kind, from: moved.from, to: moved.to };
}
