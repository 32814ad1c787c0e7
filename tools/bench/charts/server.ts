import { startCluster, type Cluster } from '@refit/testbed';
import type { KubeObject } from './objects';
import { TARGET } from './render';

interface Resource {
  name: string;
  kind: string;
  namespaced: boolean;
}

const BUILT_IN_GROUP =
  /^(?:extensions|apps|batch|policy|autoscaling|\w+\.k8s\.io|rbac\.authorization\.k8s\.io)\//;

/** A real API server of the target's version, as the judge of what is served and valid. */
export class Judge {
  private readonly resources = new Map<string, Resource[]>();

  private constructor(private readonly cluster: Cluster) {}

  static async start(): Promise<Judge> {
    return new Judge(await startCluster(TARGET));
  }

  stop(): Promise<void> {
    return this.cluster.stop();
  }

  /** Whether the object is of a kind that the server has, in a version that it no longer serves. */
  async hasRemoved(object: KubeObject): Promise<boolean> {
    if (!BUILT_IN_GROUP.test(object.apiVersion) || (await this.resourceOf(object))) return false;
    const [group] = object.apiVersion.split('/');
    const groups = group === 'extensions' ? ['apps', 'networking.k8s.io'] : [group];
    for (const name of groups) {
      if (await this.resourceOf({ ...object, apiVersion: `${name}/v1` })) return true;
    }
    return false;
  }

  /** The server's objection to a strict dry run, if it has one. */
  async objection(object: KubeObject): Promise<string | undefined> {
    const resource = await this.resourceOf(object);
    if (!resource) return 'not served';
    const scope = resource.namespaced ? '/namespaces/default' : '';
    const path = `/apis/${object.apiVersion}${scope}/${resource.name}?dryRun=All&fieldValidation=Strict`;
    const body = { ...object, metadata: { ...object.metadata, namespace: undefined } };
    const reply = await this.cluster.request('POST', path, body);
    return reply.status === 201
      ? undefined
      : (JSON.parse(reply.body) as { message: string }).message;
  }

  private async resourceOf({ apiVersion, kind }: KubeObject): Promise<Resource | undefined> {
    if (!this.resources.has(apiVersion)) {
      const { status, body } = await this.cluster.request('GET', `/apis/${apiVersion}`);
      this.resources.set(apiVersion, status === 200 ? JSON.parse(body).resources : []);
    }
    return this.resources
      .get(apiVersion)
      ?.find((one) => one.kind === kind && !one.name.includes('/'));
  }
}
