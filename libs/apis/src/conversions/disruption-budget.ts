import type { Conversion } from './conversion';

/** An empty selector chose no pods, and chooses all in v1. No selector chooses none in both. */
export const disruptionBudget: Conversion = {
  kinds: ['PodDisruptionBudget'],
  convert(object, { edit, partial }) {
    if (partial) return;
    for (const selector of object.each('spec').flatMap((spec) => spec.all('selector'))) {
      const { value } = selector;
      if (value.type !== 'map' || value.isTemplated) continue;
      if (value.fields.every((field) => field.value.isEmpty)) edit.remove(selector);
    }
  },
};
