import { resourcePath, tolerate, type Cluster, type KubeObject } from '@refit/kube';
import { plural } from '@refit/model';

/** What operators commonly own. Of all but StatefulSets, only the metadata is read. */
const OWNED = [
  ['apps/v1', 'statefulsets'],
  ['apps/v1', 'deployments'],
  ['apps/v1', 'daemonsets'],
  ['batch/v1', 'jobs'],
  ['batch/v1', 'cronjobs'],
  ['policy/v1', 'poddisruptionbudgets'],
  ['v1', 'pods'],
  ['v1', 'services'],
  ['v1', 'configmaps'],
  ['v1', 'secrets'],
  ['v1', 'serviceaccounts'],
  ['v1', 'persistentvolumeclaims'],
] as const;
const EXAMPLES = 3;

interface Owned extends KubeObject {
  spec?: { volumeClaimTemplates?: Partial<KubeObject>[] };
}

function some(names: string[]): string {
  const more = names.length > EXAMPLES ? ', …' : '';
  return `${names.slice(0, EXAMPLES).join(', ')}${more}`;
}

/** Sentences on the owner references that name one of `groups` at another version than `to`. */
export async function staleOwnerReferences(
  cluster: Cluster,
  groups: string[],
  to: string,
): Promise<string[]> {
  function isStale({ metadata }: Partial<KubeObject>): boolean {
    return (metadata?.ownerReferences ?? []).some(({ apiVersion }) => {
      const [group = '', version] = apiVersion.split('/');
      return groups.includes(group) && version !== to;
    });
  }

  const owned: string[] = [];
  const claimants: string[] = [];
  async function search(apiVersion: string, resource: string): Promise<true> {
    const path = resourcePath({ apiVersion, plural: resource });
    const metadataOnly = resource !== 'statefulsets';
    for await (const object of cluster.list<Owned>(path, { metadataOnly })) {
      const name = `${object.metadata.namespace}/${object.metadata.name}`;
      if (isStale(object)) owned.push(`${resource} ${name}`);
      if (object.spec?.volumeClaimTemplates?.some(isStale)) claimants.push(name);
    }
    return true;
  }

  const unread: string[] = [];
  for (const [apiVersion, resource] of OWNED) {
    if (!(await search(apiVersion, resource).catch(tolerate(403, 404)))) unread.push(resource);
  }
  return [
    owned.length > 0 &&
      `Owner references name an older version in ${plural(owned.length, 'object')} (${some(owned)}). The operator must accept them, and they must be rewritten before that version stops being served.`,
    claimants.length > 0 &&
      `The volumeClaimTemplates of ${plural(claimants.length, 'StatefulSet')} (${some(claimants)}) hold such a reference and cannot be changed. The operator must keep it as it is.`,
    unread.length > 0 && `Owner references were not checked in: ${unread.join(', ')}.`,
  ].filter((sentence) => sentence !== false);
}
