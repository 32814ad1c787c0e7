import { routeOf, type Route, type Target } from './target';
import type { Node } from './yaml/node';

/** Where an autoscaler names another object by its API. Its controller looks that API up. */
const REFERENCES: Record<string, string[][]> = {
  HorizontalPodAutoscaler: [
    ['spec', 'scaleTargetRef'],
    ['spec', 'metrics', '*', 'object', 'target'],
    ['spec', 'metrics', '*', 'object', 'describedObject'],
  ],
  VerticalPodAutoscaler: [['spec', 'targetRef']],
  ScaledObject: [['spec', 'scaleTargetRef']],
};

export function canRefer(kind: string): boolean {
  return Object.hasOwn(REFERENCES, kind);
}

/** The `apiVersion` of each reference to a removed API, and where it should point. */
export function staleReferences(object: Node, kind: string, target: Target): [Node, Route][] {
  const paths = canRefer(kind) ? (REFERENCES[kind] ?? []) : [];
  return paths
    .flatMap((path) => object.each(...path))
    .flatMap((reference): [Node, Route][] => {
      const version = reference.get('apiVersion');
      const route = routeOf(reference.get('kind')?.text ?? '', version?.text ?? '', target);
      return version && route && 'to' in route ? [[version, route]] : [];
    });
}
