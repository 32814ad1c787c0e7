import { existsSync } from 'node:fs';
import type { Target, UpgradeJob } from '@refit/model';
import { resolveTarget, type TargetFlags } from '../target';

/** A folder's policy is read from the folder, as `plan` does; a URL's, from its base branch. */
export async function upgradeJob(
  place: string,
  target: Target,
  flags: TargetFlags,
): Promise<UpgradeJob> {
  const { withBaseTree } = await import('@refit/activities');
  const needsCheckout = flags.to.toLowerCase() === 'auto' && !existsSync(place);
  const { policy, ...resolved } = needsCheckout
    ? await withBaseTree(target, (dir) => resolveTarget(dir, flags))
    : await resolveTarget(place, flags);
  return {
    type: 'upgrade',
    ...resolved,
    policy: policy && {
      sentence: [policy.sentence, ...policy.notes].join(' '),
      table: policy.table,
    },
  };
}
