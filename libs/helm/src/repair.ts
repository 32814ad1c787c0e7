import type { Target } from '@refit/apis';
import { connectCluster, type Cluster } from '@refit/kube';
import { compareMinors, messageOf, minorNumber, RefitError, type Minor } from '@refit/model';
import { saveBackup } from './backup';
import { adviceOn, diffOf, findingsOf } from './describe';
import { writeOwnership } from './ownership';
import { planRelease, summaryOf, type ReleasePlan, type ReleaseSummary } from './plan';
import { findReleases, writeRevision, type Selection } from './storage';

interface RepairOptions extends Selection {
  to: Minor;
  write: boolean;
  /** A kubeconfig context other than the current one. */
  context?: string;
  /** A new file for the backup, instead of one in `REFIT_HOME`. */
  backup?: string;
}

export interface Repair {
  /** The diff, without secrets. */
  text: string;
  /** Every release that was looked at, with the revisions that were, or would be, converted. */
  releases: ReleaseSummary[];
  /** What stays on a removed API, or could not be read. */
  left: string[];
  warnings: string[];
  /** The backup's path, if anything was written. */
  backup?: string;
}

async function clusterMinor(cluster: Cluster): Promise<Minor> {
  const { gitVersion } = await cluster.get<{ gitVersion: string }>('/version');
  return `1.${minorNumber(gitVersion)}`;
}

/** Live objects go first: only a revision that is still unconverted says which of them are due. */
async function carryOut(cluster: Cluster, plans: ReleasePlan[], backup: string): Promise<void> {
  try {
    for (const { ownership, records } of plans) {
      for (const change of ownership) await writeOwnership(cluster, change);
      for (const { revision, data } of records) await writeRevision(cluster, revision, data);
    }
  } catch (cause) {
    throw new RefitError(
      messageOf(cause),
      `The repair stopped part of the way. Running it again finishes it; --restore ${backup} undoes it.`,
      { cause },
    );
  }
}

/** Converts every stored revision of the selected releases, in place, off the APIs that `to` lacks. */
export async function repairReleases(options: RepairOptions): Promise<Repair> {
  const { to } = options;
  const cluster = await connectCluster(options.context);
  const { releases, unread } = await findReleases(cluster, options);
  const present = await clusterMinor(cluster);
  const isPast = compareMinors(present, to) > 0;
  // Helm must be able to use the result today, so the cluster has to serve it already.
  const target: Target = { to, servedBy: isPast ? to : present };

  const plans: ReleasePlan[] = [];
  const skipped: string[] = [];
  for (const release of releases) {
    try {
      plans.push(await planRelease(cluster, release, target));
    } catch (error) {
      if (options.release || !(error instanceof RefitError)) throw error;
      skipped.push(`${release.namespace}/${release.name} is left as it is: ${messageOf(error)}`);
    }
  }

  const due = plans.filter(({ records }) => records.length > 0);
  const isWritten = options.write && due.length > 0;
  const backup = isWritten ? await saveBackup(cluster.server, due, options.backup) : undefined;
  if (backup) await carryOut(cluster, due, backup);
  return {
    text:
      due.flatMap(diffOf).join('\n\n') || `No stored release has anything to convert for ${to}.`,
    releases: plans.map(summaryOf),
    left: [...skipped, ...plans.flatMap((plan) => findingsOf(plan, 'left'))],
    warnings: [
      ...(isPast
        ? [`The cluster runs ${present}. APIs removed after ${to} were not looked for.`]
        : []),
      ...(unread ? [`You may not list ${unread}, so releases kept in them were not seen.`] : []),
      ...plans.flatMap((plan) => [...adviceOn(plan), ...findingsOf(plan, 'warnings')]),
    ],
    backup,
  };
}
