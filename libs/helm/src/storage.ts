import { resourcePath, tolerate, type Cluster, type KubeObject } from '@refit/kube';
import { InputError, RefitError } from '@refit/model';

export const RESOURCES = ['secrets', 'configmaps'] as const;

/** Where Helm keeps one revision. */
interface Location {
  resource: (typeof RESOURCES)[number];
  namespace: string;
  name: string;
}

export interface Revision extends Location {
  number: number;
  status: string;
  uid: string;
  resourceVersion: string;
  /** `data.release`, as the API gives it. */
  data: string;
}

/** One release's history, oldest first. */
export interface Release {
  name: string;
  namespace: string;
  revisions: Location[];
}

export interface Selection {
  /** Without it, every release. */
  release?: string;
  /** Without it, every namespace. */
  namespace?: string;
}

const NAME = /^[a-z0-9](?:[a-z0-9.-]{0,61}[a-z0-9])?$/;

function checkName(what: string, name: string | undefined): void {
  if (name === undefined || NAME.test(name)) return;
  throw new InputError(
    `${JSON.stringify(name)} cannot be the name of a ${what}.`,
    'Give it as `helm list --all-namespaces` shows it.',
  );
}

export function titleOf({ resource, namespace, name }: Location): string {
  return `${resource === 'secrets' ? 'Secret' : 'ConfigMap'} ${namespace}/${name}`;
}

function pathOf({ resource, ...rest }: Pick<Location, 'resource'> & Partial<Location>): string {
  return resourcePath({ ...rest, apiVersion: 'v1', plural: resource });
}

async function releasesIn(
  cluster: Cluster,
  resource: Location['resource'],
  { release, namespace }: Selection,
): Promise<Release[]> {
  const labelSelector = `owner=helm,version,${release ? `name=${release}` : 'name'}`;
  const listed = cluster.list(pathOf({ resource, namespace }), {
    labelSelector,
    metadataOnly: true,
  });
  const releases = new Map<string, Release>();
  for await (const { metadata } of listed) {
    const home = { name: metadata.labels?.name ?? '', namespace: metadata.namespace ?? '' };
    const key = `${home.namespace}/${home.name}`;
    const found = releases.get(key) ?? { ...home, revisions: [] };
    found.revisions.push({ resource, namespace: home.namespace, name: metadata.name });
    releases.set(key, found);
  }
  for (const { revisions } of releases.values()) {
    revisions.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  }
  return [...releases.values()];
}

/** Looks in both of Helm's stores. `unread` names the one that the user may not list, if any. */
export async function findReleases(
  cluster: Cluster,
  selection: Selection,
): Promise<{ releases: Release[]; unread?: string }> {
  checkName('release', selection.release);
  checkName('namespace', selection.namespace);
  const stores = await Promise.all(
    RESOURCES.map((resource) => releasesIn(cluster, resource, selection).catch(tolerate(403))),
  );
  const releases = stores.flatMap((store) => store ?? []);
  const unread = RESOURCES.filter((_, index) => !stores[index]).join(' or ');
  const where = selection.namespace ? `the namespace ${selection.namespace}` : 'any namespace';
  if (releases.length === 0 && unread) {
    throw new RefitError(
      `You may not list ${unread} in ${where}, where Helm keeps its releases.`,
      'Use an account that may list and patch them.',
    );
  }
  if (releases.length === 0 && selection.release) {
    throw new InputError(
      `There is no release ${selection.release} in ${where} of ${cluster.server}.`,
      'Check its name and namespace with `helm list --all-namespaces`.',
    );
  }
  return { releases, unread: unread || undefined };
}

/** Undefined if it is gone, as when Helm has trimmed the history. */
export async function readRevision(cluster: Cluster, at: Location): Promise<Revision | undefined> {
  const object = await cluster
    .get<KubeObject & { data?: { release?: string } }>(pathOf(at))
    .catch(tolerate(404));
  if (!object) return undefined;
  const { labels = {}, uid, resourceVersion } = object.metadata;
  return {
    resource: at.resource,
    namespace: at.namespace,
    name: at.name,
    number: Number(labels.version),
    status: labels.status ?? '',
    uid,
    resourceVersion,
    data: object.data?.release ?? '',
  };
}

/** Changes the record alone, and is refused if anything changed the object since it was read. */
export function writeRevision(cluster: Cluster, revision: Revision, data: string): Promise<void> {
  const metadata = { resourceVersion: revision.resourceVersion };
  return cluster.patch(pathOf(revision), { metadata, data: { release: data } });
}
