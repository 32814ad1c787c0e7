import type { Node } from '../yaml/node';
import { NeedsPerson } from '../yaml/source';
import type { Conversion } from './conversion';

function isEmptySelector(selector: Node): boolean {
  return selector.type === 'map' && selector.ownFields.every(({ value }) => value.isEmpty);
}

/** An empty selector chose no pods, and chooses all in v1. No selector chooses none in both. */
export const disruptionBudget: Conversion = {
  kinds: ['PodDisruptionBudget'],
  convert(object, { edit, partial }) {
    if (partial) return;
    for (const selector of object.each('spec').flatMap((spec) => spec.all('selector'))) {
      const { value } = selector;
      if (!value.isTemplated && isEmptySelector(value)) edit.remove(selector);
      if (value.type === 'scalar' && value.included.some(isEmptySelector)) {
        const reason =
          'Its selector is empty by default, which in v1 selects every pod. Render it only when it is set.';
        throw new NeedsPerson(selector, reason);
      }
    }
  },
};
