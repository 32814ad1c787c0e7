import { relative } from 'node:path';
import { releaseOf } from '@refit/catalog';
import { chooseTarget, refreshCatalog } from '@refit/catalog/policy';
import { loadConfig } from '@refit/config';
import { printable, RefitError } from '@refit/model';
import type { ResolvedTarget } from './target';

/** What `--to auto` comes to, after an update of the catalog. */
export async function askPolicy(dir: string, providerFiles?: string[]): Promise<ResolvedTarget> {
  const { policy: settings } = await loadConfig(dir);
  const { catalog, warnings } = await refreshCatalog();
  const policy = await chooseTarget({ catalog, settings, dir, providerFiles });
  policy.notes.unshift(...warnings);
  for (const line of policy.notes) console.error(printable(line));
  if (!policy.target) throw new RefitError(policy.sentence, 'Name the version, as in --to 1.31.');
  releaseOf(catalog, policy.target);
  const ignore = providerFiles?.map((file) => relative(dir, file));
  return { to: policy.target, ceilings: policy.ceilings, ignore, policy };
}
