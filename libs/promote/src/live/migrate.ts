import { connectCluster, resourcePath, tolerate, type Cluster, type KubeObject } from '@refit/kube';
import { InputError, RefitError } from '@refit/model';
import { groupsNamed, statusMismatch } from '../names';
import { staleOwnerReferences } from './owners';

const CRDS = { apiVersion: 'apiextensions.k8s.io/v1', plural: 'customresourcedefinitions' };

interface CrdVersion {
  name: string;
  served: boolean;
  storage: boolean;
  subresources?: { status?: object };
}

interface Crd extends KubeObject {
  spec: { group: string; names: { plural: string }; versions: CrdVersion[] };
  status: { storedVersions: string[] };
}

interface MigrationOptions {
  groups: string[];
  to: string;
  write: boolean;
  /** A kubeconfig context other than the current one. */
  context?: string;
}

export interface StorageMigration {
  /** What is due. It names no object, so an approval holds while objects come and go. */
  text: string;
  /** `storedVersions` as found; `objects` is how many were, or would be, written again. */
  crds: { name: string; storedVersions: string[]; due: boolean; objects: number }[];
  warnings: string[];
}

async function findCrds(cluster: Cluster, groups: string[]): Promise<Crd[]> {
  const namesByGroup = new Map<string, string[]>();
  for await (const { metadata } of cluster.list(resourcePath(CRDS), { metadataOnly: true })) {
    const group = metadata.name.slice(metadata.name.indexOf('.') + 1);
    namesByGroup.set(group, [...(namesByGroup.get(group) ?? []), metadata.name]);
  }
  const names = groups.flatMap((wanted) => {
    const [group = '', ...rivals] = groupsNamed(wanted, [...namesByGroup.keys()]);
    if (rivals.length === 0) return namesByGroup.get(group) ?? [];
    throw new InputError(
      `${JSON.stringify(wanted)} could mean several groups in the cluster.`,
      `Name one of: ${[group, ...rivals].join(', ')}.`,
    );
  });
  if (names.length === 0) {
    throw new RefitError(
      `The cluster at ${cluster.server} has no CRD of ${groups.join(' or ')}.`,
      'Check the group and the kubeconfig context.',
    );
  }
  const unique = [...new Set(names)];
  return Promise.all(unique.map((name) => cluster.get<Crd>(resourcePath({ ...CRDS, name }))));
}

function target({ spec }: Crd, to: string): CrdVersion | undefined {
  return spec.versions.find(({ name }) => name === to);
}

function notReady(names: string[], to: string): RefitError {
  return new RefitError(
    `${to} is not the served and stored version of ${names.join(', ')}.`,
    'Apply the promoted CRDs to the cluster first.',
  );
}

function statusMismatches(crd: Crd, to: string): string[] {
  const hasStatus = Boolean(target(crd, to)?.subresources?.status);
  return crd.spec.versions
    .filter(({ served, subresources }) => served && Boolean(subresources?.status) !== hasStatus)
    .map(({ name }) => `${crd.metadata.name}: ${statusMismatch(name, to)}`);
}

/** An empty patch makes the server store the object anew, and cannot undo anyone's change. */
async function rewriteObjects(
  cluster: Cluster,
  crd: Crd,
  options: MigrationOptions,
): Promise<number> {
  const resource = { apiVersion: `${crd.spec.group}/${options.to}`, plural: crd.spec.names.plural };
  // Listed first: a list's continuation expires in minutes, and the writes can take longer.
  const paths: string[] = [];
  for await (const { metadata } of cluster.list(resourcePath(resource), { metadataOnly: true })) {
    paths.push(resourcePath({ ...resource, namespace: metadata.namespace, name: metadata.name }));
  }
  if (options.write) {
    for (const path of paths) await cluster.patch(path, {}).catch(tolerate(404));
  }
  return paths.length;
}

/** Refused if the CRD has changed since it was read, as its stored version may have. */
async function keepOnlyStored(cluster: Cluster, { metadata }: Crd, to: string): Promise<void> {
  await cluster.patch(`${resourcePath({ ...CRDS, name: metadata.name })}/status`, {
    metadata: { resourceVersion: metadata.resourceVersion },
    status: { storedVersions: [to] },
  });
}

/**
 * Stores every object of the groups' CRDs as `to`, and then leaves only `to` in each CRD's
 * `status.storedVersions`. A run that was cut off is finished by running it again.
 */
export async function migrateStorage(options: MigrationOptions): Promise<StorageMigration> {
  const { to, write } = options;
  const cluster = await connectCluster(options.context);
  const found = await findCrds(cluster, options.groups);
  const promoted = found.filter((crd) => target(crd, to));
  const others = found.filter((crd) => !promoted.includes(crd));
  const unready = promoted.filter((crd) => !target(crd, to)?.storage || !target(crd, to)?.served);
  if (promoted.length === 0 || unready.length > 0) {
    const names = (unready.length > 0 ? unready : others).map(({ metadata }) => metadata.name);
    throw notReady(names, to);
  }

  const groups = promoted.map(({ spec }) => spec.group);
  const warnings = [
    ...others.map(({ metadata }) => `${metadata.name} has no version ${to}, and is left as it is.`),
    ...promoted.flatMap((crd) => statusMismatches(crd, to)),
    ...(await staleOwnerReferences(cluster, groups, to)),
  ];
  const crds: StorageMigration['crds'] = [];
  for (const crd of promoted) {
    const { storedVersions } = crd.status;
    const due = storedVersions.some((version) => version !== to);
    const objects = due ? await rewriteObjects(cluster, crd, options) : 0;
    if (due && write) await keepOnlyStored(cluster, crd, to);
    crds.push({ name: crd.metadata.name, storedVersions, due, objects });
  }
  const lines = crds.map(({ name, storedVersions, due }) =>
    due
      ? `${name}: store every object as ${to}; storedVersions [${storedVersions.join(', ')}] -> [${to}]`
      : `${name}: already stored only as ${to}`,
  );
  return { text: lines.join('\n'), crds, warnings };
}
