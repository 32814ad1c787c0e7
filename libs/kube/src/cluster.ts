import { request as httpRequest, type IncomingMessage } from 'node:http';
import type { RequestOptions } from 'node:https';
import { text } from 'node:stream/consumers';
import type { KubeConfig } from '@kubernetes/client-node';
import { messageOf, RefitError } from '@refit/model';
import { ClusterRefusal } from './errors';
import { loadKubeconfig } from './kubeconfig';

const TIMEOUT_MS = 60_000;
const PAGE_SIZE = 100;
const JSON_TYPE = 'application/json';
const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1';

export interface ManagedFieldsEntry {
  manager?: string;
  operation?: string;
  apiVersion?: string;
}

export interface KubeObject {
  metadata: {
    name: string;
    namespace?: string;
    uid: string;
    resourceVersion: string;
    generation?: number;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
    ownerReferences?: { apiVersion: string; kind: string; name: string }[];
    managedFields?: ManagedFieldsEntry[];
  };
}

interface ListOptions {
  labelSelector?: string;
  metadataOnly?: boolean;
}

/** Objects travel as plain JSON: the client's typed models drop the fields that they don't know. */
export interface Cluster {
  server: string;
  /** The context's namespace. */
  namespace: string;
  get<T = KubeObject>(path: string): Promise<T>;
  /** Holds one page in memory at a time. */
  list<T = KubeObject>(path: string, options?: ListOptions): AsyncIterable<T>;
  /** A JSON merge patch. With `metadata.resourceVersion` it is refused if the object has changed. */
  patch(path: string, patch: object): Promise<void>;
  /** The object as a server-side apply by `manager` would leave it. Nothing is stored. */
  dryRunApply(path: string, object: object, manager: string): Promise<KubeObject>;
}

export interface Resource {
  apiVersion: string;
  plural: string;
  namespace?: string;
  name?: string;
}

export function resourcePath({ apiVersion, plural, namespace, name }: Resource): string {
  const root = apiVersion.includes('/') ? 'apis' : 'api';
  const scope = namespace ? ['namespaces', namespace] : [];
  const segments = [root, ...apiVersion.split('/'), ...scope, plural, ...(name ? [name] : [])];
  return `/${segments.map(encodeURIComponent).join('/')}`;
}

interface Call {
  method: 'GET' | 'PATCH';
  path: string;
  accept?: string;
  contentType?: string;
  body?: object;
}

async function exchange(
  config: KubeConfig,
  server: string,
  { method, path, accept = JSON_TYPE, contentType = JSON_TYPE, body }: Call,
): Promise<{ status: number; content: string }> {
  const headers = { accept, 'content-type': contentType, 'user-agent': 'refit' };
  const options: RequestOptions = { method, headers, signal: AbortSignal.timeout(TIMEOUT_MS) };
  // This adds the credentials, and the agent that speaks TLS or goes through the proxy.
  await config.applyToHTTPSOptions(options);
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    httpRequest(server + path, options, resolve)
      .on('error', reject)
      .end(JSON.stringify(body));
  });
  return { status: reply.statusCode ?? 0, content: await text(reply) };
}

function reasonIn(content: string): string {
  try {
    return String((JSON.parse(content) as { message: unknown }).message);
  } catch {
    return content.slice(0, 200).trim();
  }
}

/** Reads the user's kubeconfig. Nothing is sent until the first call. */
export async function connectCluster(context?: string): Promise<Cluster> {
  const config = await loadKubeconfig(context);
  const server = (config.getCurrentCluster()?.server ?? '').replace(/\/$/, '');

  async function send<T>(call: Call): Promise<T> {
    const { status, content } = await exchange(config, server, call).catch((cause: unknown) => {
      throw new RefitError(
        `Cannot reach the cluster at ${server}: ${messageOf(cause)}`,
        `Check that kubectl works with the context ${JSON.stringify(config.currentContext)}.`,
        { cause },
      );
    });
    if (status >= 300) {
      const request = `${call.method} ${call.path.replace(/\?.*/, '')}`;
      throw new ClusterRefusal(status, request, reasonIn(content));
    }
    return JSON.parse(content) as T;
  }

  return {
    server,
    namespace: config.getContextObject(config.currentContext)?.namespace ?? 'default',
    get: (path) => send({ method: 'GET', path }),
    async *list<T>(path: string, { labelSelector = '', metadataOnly }: ListOptions = {}) {
      let next = '';
      do {
        const query = new URLSearchParams({ limit: `${PAGE_SIZE}`, labelSelector, continue: next });
        const page = await send<{ items: T[] | null; metadata: { continue?: string } }>({
          method: 'GET',
          path: `${path}?${query}`,
          accept: metadataOnly ? METADATA_ONLY : undefined,
        });
        yield* page.items ?? [];
        next = page.metadata.continue ?? '';
      } while (next);
    },
    patch: (path, body) =>
      send({ method: 'PATCH', path, body, contentType: 'application/merge-patch+json' }),
    dryRunApply(path, body, fieldManager) {
      const query = new URLSearchParams({ dryRun: 'All', force: 'true', fieldManager });
      const contentType = 'application/apply-patch+yaml';
      return send({ method: 'PATCH', path: `${path}?${query}`, body, contentType });
    },
  };
}
