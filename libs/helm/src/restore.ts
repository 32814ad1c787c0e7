import { hash } from 'node:crypto';
import { connectCluster, type Cluster } from '@refit/kube';
import { InputError, RefitError } from '@refit/model';
import { loadBackup, type Backup } from './backup';
import { summaryOf, type RecordChange, type ReleaseSummary } from './plan';
import { readRevision, titleOf, writeRevision, type Selection } from './storage';

export interface Restoration {
  /** With the revisions that were put back. Those that were as in the backup are not listed. */
  releases: ReleaseSummary[];
}

async function recordsToRestore(
  cluster: Cluster,
  { namespace, records }: Backup['releases'][number],
  server: string,
): Promise<RecordChange[]> {
  const changes: RecordChange[] = [];
  for (const { resource, name, uid, data, repaired } of records) {
    const location = { resource, namespace, name };
    const revision = await readRevision(cluster, location);
    if (revision?.uid !== uid) {
      throw new RefitError(
        `${titleOf(location)} is gone, or is not the one in the backup. Nothing was restored.`,
        `The backup was made at ${server}. Check the kubeconfig context.`,
      );
    }
    if (revision.data === data) continue;
    if (hash('sha256', revision.data) !== repaired) {
      throw new RefitError(
        `${titleOf(location)} has changed since the repair. Nothing was restored.`,
        "The backup would undo Helm's later work. Use `helm rollback` instead.",
      );
    }
    changes.push({ revision, data });
  }
  return changes;
}

/**
 * Puts the records back after a repair, whole or partial. Refuses, before it writes, if one has
 * changed since. Field ownership stays: a server drops an entry that names a removed version.
 */
export async function restoreReleases(
  path: string,
  options: Selection & { context?: string },
): Promise<Restoration> {
  const backup = await loadBackup(path);
  const chosen = backup.releases.filter(
    ({ name, namespace }) =>
      name === (options.release ?? name) && namespace === (options.namespace ?? namespace),
  );
  if (chosen.length === 0) {
    const held = backup.releases.map(({ name, namespace }) => `${namespace}/${name}`);
    throw new InputError(`${path} does not hold that release.`, `It holds ${held.join(', ')}.`);
  }
  const cluster = await connectCluster(options.context);
  const plans = [];
  for (const release of chosen) {
    plans.push({ ...release, records: await recordsToRestore(cluster, release, backup.server) });
  }
  for (const { revision, data } of plans.flatMap(({ records }) => records)) {
    await writeRevision(cluster, revision, data);
  }
  return { releases: plans.map(summaryOf) };
}
