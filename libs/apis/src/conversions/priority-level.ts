import type { Conversion } from './conversion';

const DEFAULT_SHARES = 30;
const PRESERVE_ZERO = 'flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares';

export const priorityLevel: Conversion = {
  kinds: ['PriorityLevelConfiguration'],
  moves: ['assuredConcurrencyShares'],
  convert(object, { edit, to }) {
    if (to.endsWith('/v1beta2')) return;
    // In the betas 0 asked for the default, unless this annotation said otherwise. In v1 it is 0.
    const zeroMeantZero = object.get('metadata', 'annotations')?.all(PRESERVE_ZERO).length;
    for (const limited of object.each('spec', 'limited')) {
      const assured = limited.all('assuredConcurrencyShares');
      for (const field of assured) edit.rename(field, 'nominalConcurrencyShares');
      if (!to.endsWith('/v1') || zeroMeantZero) continue;
      for (const { value } of [...assured, ...limited.all('nominalConcurrencyShares')]) {
        if (value.value === 0 && !value.isTemplated) edit.set(value, DEFAULT_SHARES);
      }
    }
  },
};
