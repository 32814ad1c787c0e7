import { routeOf, type Route, type Target } from './target';
import type { Field, Node } from './yaml/node';

/** Where an autoscaler names another object by its API. Its controller looks that API up. */
const REFERENCES = new Map([
  [
    'HorizontalPodAutoscaler',
    [
      ['spec', 'scaleTargetRef'],
      ['spec', 'metrics', '*', 'object', 'target'],
      ['spec', 'metrics', '*', 'object', 'describedObject'],
    ],
  ],
  ['VerticalPodAutoscaler', [['spec', 'targetRef']]],
  ['ScaledObject', [['spec', 'scaleTargetRef']]],
]);

/** In a template, each branch may name its own kind and version. */
function kindBeside(reference: Node, version: Field): string {
  const kinds = reference.all('kind');
  const own = kinds.find(({ start }) => version.source.markup?.together(start, version.start));
  return (own ?? kinds.at(-1))?.value.text ?? '';
}

/** The `apiVersion` of each reference to a removed API, and where it should point. */
export function staleReferences(object: Node, kind: string, target: Target): [Node, Route][] {
  const references = (REFERENCES.get(kind) ?? []).flatMap((path) => object.each(...path));
  return references.flatMap((reference) =>
    reference.all('apiVersion').flatMap((version): [Node, Route][] => {
      const route = routeOf(kindBeside(reference, version), version.value.text ?? '', target);
      return route && 'to' in route ? [[version.value, route]] : [];
    }),
  );
}
