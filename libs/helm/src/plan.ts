import type { Target } from '@refit/apis';
import type { Cluster } from '@refit/kube';
import { convertRecord, type DocumentChange } from './documents';
import { planOwnership, type OwnershipChange } from './ownership';
import { decodeRecord, encodeRecord } from './record';
import { readRevision, titleOf, type Release, type Revision } from './storage';

export interface RecordChange {
  revision: Revision;
  data: string;
}

/** Everything that is due for one release. */
export interface ReleasePlan {
  name: string;
  namespace: string;
  /** Of the newest revision. */
  status: string;
  records: RecordChange[];
  /** Each distinct document once, with the revisions that hold it. */
  documents: (DocumentChange & { revisions: number[] })[];
  ownership: OwnershipChange[];
}

/** A release, and the numbers of its revisions that are changed. */
export interface ReleaseSummary {
  name: string;
  namespace: string;
  revisions: number[];
}

export function summaryOf({
  name,
  namespace,
  records,
}: Pick<ReleasePlan, 'name' | 'namespace' | 'records'>): ReleaseSummary {
  return { name, namespace, revisions: records.map(({ revision }) => revision.number) };
}

export async function planRelease(
  cluster: Cluster,
  release: Release,
  target: Target,
): Promise<ReleasePlan> {
  const { name, namespace, revisions } = release;
  const records: RecordChange[] = [];
  const documents = new Map<string, ReleasePlan['documents'][number]>();
  let status = '';
  let running: { applied: DocumentChange[]; deployed: boolean } | undefined;
  for (const location of revisions) {
    const revision = await readRevision(cluster, location);
    if (!revision) continue;
    const record = decodeRecord(revision);
    const changes = convertRecord(record, titleOf(revision), target);
    if (changes.some(({ before, after }) => before !== after)) {
      records.push({ revision, data: encodeRecord(revision, record) });
    }
    for (const change of changes) {
      const known = documents.get(change.before) ?? { ...change, revisions: [] };
      known.revisions.push(revision.number);
      documents.set(change.before, known);
    }
    status = revision.status;
    const deployed = status === 'deployed';
    const applied = record.apply_method === 'ssa' ? changes : [];
    if (deployed || !running?.deployed) running = { applied, deployed };
  }
  const ownership = await planOwnership(cluster, running?.applied ?? [], release);
  return { name, namespace, status, records, documents: [...documents.values()], ownership };
}
