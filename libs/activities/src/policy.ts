import { chooseTarget, refreshCatalog } from '@refit/catalog/policy';
import { loadConfig } from '@refit/config';
import type { Forge } from '@refit/forge';
import { compareMinors, type Activities, type Target, type Verdict } from '@refit/model';
import { scanRepository } from '@refit/pins';
import { dropOffIssue, tag } from '@refit/reports';
import { recordedKeys } from './ledger';
import { withBaseTree } from './site';

async function warnOfDropOffs(
  forge: Forge,
  base: string,
  verdict: Verdict,
  warnDays: number,
): Promise<void> {
  for (const dropOff of verdict.dropOffs.filter(({ days }) => days <= warnDays)) {
    const mark = tag('drop-off', base, dropOff.provider, dropOff.minor);
    const { title, body } = dropOffIssue(dropOff, verdict.sentence);
    if (!(await forge.findIssue(mark))) await forge.openIssue(title, `${mark}\n${body}`);
  }
}

export function checkPolicy(target: Target): ReturnType<Activities['checkPolicy']> {
  return withBaseTree(target, async (dir, site) => {
    const [config, { catalog, warnings }] = await Promise.all([loadConfig(dir), refreshCatalog()]);
    const { present } = await scanRepository(dir, { catalog, settings: config.pins });
    const verdict = await chooseTarget({ catalog, settings: config.policy, present, dir });
    await warnOfDropOffs(site.forge, site.base, verdict, config.policy.warnDays);

    const { target: to, ceilings, table } = verdict;
    const sentence = [verdict.sentence, ...warnings, ...verdict.notes].join(' ');
    const isNews =
      to && present && compareMinors(to, present) > 0 && !recordedKeys(site).includes(to);
    return {
      sentence,
      job: isNews ? { type: 'upgrade', to, ceilings, policy: { sentence, table } } : undefined,
    };
  });
}
