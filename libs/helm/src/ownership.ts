// Helm 4 applies on the server, which notes the fields that Helm owns under the API version that it
// used. Once that version is removed, the object's next write drops the note, and a field that then
// leaves the chart is never pruned from the object.
import { isDeepStrictEqual } from 'node:util';
import { resourcePath, tolerate, type Cluster, type ManagedFieldsEntry } from '@refit/kube';
import { parse } from 'yaml';
import type { DocumentChange } from './documents';
import type { Release } from './storage';

const HELM = 'helm';
const PROBE = 'refit-probe';

interface Manifest {
  apiVersion: string;
  kind: string;
  metadata?: { name?: string; namespace?: string; labels?: object; annotations?: object };
  items?: Manifest[];
}

interface ApiResource {
  name: string;
  kind: string;
  namespaced: boolean;
}

/** A new `managedFields` entry of Helm's for a live object. */
export interface OwnershipChange {
  /** Such as `Ingress web`. */
  title: string;
  path: string;
  /** Absent if the server has dropped it already. */
  before?: ManagedFieldsEntry;
  after: ManagedFieldsEntry;
}

/** Helm goes by its program's file name, which may be `helm4` or `helm.exe`. */
function isHelms({ manager, operation }: ManagedFieldsEntry): boolean {
  return operation === 'Apply' && Boolean(manager?.startsWith(HELM));
}

function manifestsIn(document: string): Manifest[] {
  const root = parse(document, {
    version: '1.1',
    uniqueKeys: false,
    logLevel: 'error',
  }) as Manifest | null;
  return root ? (root.items ?? [root]) : [];
}

async function pathOf(
  cluster: Cluster,
  { apiVersion, kind, metadata }: Manifest,
  releaseNamespace: string,
): Promise<string | undefined> {
  const discovery = await cluster
    .get<{ resources: ApiResource[] }>(resourcePath({ apiVersion, plural: '' }))
    .catch(tolerate(404));
  const resource = discovery?.resources.find((it) => it.kind === kind && !it.name.includes('/'));
  if (!resource || !metadata?.name) return undefined;
  const namespace = resource.namespaced ? metadata.namespace || releaseNamespace : undefined;
  return resourcePath({ apiVersion, plural: resource.name, namespace, name: metadata.name });
}

/** With what Helm adds to every object that it applies. */
function asApplied({ metadata, ...manifest }: Manifest, { name, namespace }: Release): Manifest {
  const labels = { ...metadata?.labels, 'app.kubernetes.io/managed-by': 'Helm' };
  const annotations = {
    ...metadata?.annotations,
    'meta.helm.sh/release-name': name,
    'meta.helm.sh/release-namespace': namespace,
  };
  return { ...manifest, metadata: { ...metadata, labels, annotations } };
}

/** The server works out the fields' new names, in a dry run of the converted manifest. */
async function changeFor(
  cluster: Cluster,
  manifest: Manifest,
  release: Release,
): Promise<OwnershipChange | undefined> {
  const path = await pathOf(cluster, manifest, release.namespace);
  const live = path ? await cluster.get(path).catch(tolerate(404)) : undefined;
  const before = live?.metadata.managedFields?.find(isHelms);
  if (!path || !live || before?.apiVersion === manifest.apiVersion) return undefined;
  const applied = await cluster.dryRunApply(path, asApplied(manifest, release), PROBE);
  const probe = applied.metadata.managedFields?.find(({ manager }) => manager === PROBE);
  const after = { ...probe, manager: before?.manager ?? HELM };
  return { title: `${manifest.kind} ${manifest.metadata?.name}`, path, before, after };
}

/** `documents` are those of the running revision, which Helm applied on the server. */
export async function planOwnership(
  cluster: Cluster,
  documents: DocumentChange[],
  release: Release,
): Promise<OwnershipChange[]> {
  const manifests = documents
    .filter(({ hook, before, after }) => !hook && after !== before)
    .flatMap(({ after }) => manifestsIn(after));
  const changes: OwnershipChange[] = [];
  for (const manifest of manifests) {
    const change = await changeFor(cluster, manifest, release);
    if (change) changes.push(change);
  }
  return changes;
}

/**
 * Does nothing if Helm has applied the object since the change was planned. The object is read
 * anew, because its controller may have written a status meanwhile.
 */
export async function writeOwnership(
  cluster: Cluster,
  { path, before, after }: OwnershipChange,
): Promise<void> {
  const live = await cluster.get(path).catch(tolerate(404));
  if (!live) return;
  const { managedFields = [], resourceVersion } = live.metadata;
  const present = managedFields.find(isHelms);
  if (present && !isDeepStrictEqual(present, before)) return;
  const others = managedFields.filter((entry) => entry !== present);
  await cluster.patch(path, { metadata: { resourceVersion, managedFields: [after, ...others] } });
}
