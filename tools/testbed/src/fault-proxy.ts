import { once } from 'node:events';
import {
  createServer,
  request as forward,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Repo } from '@refit/model';

/**
 * `error` (502), `reset` (no answer) and `rate-limit` (wait a second) keep the request from the
 * forge. `drop-reply` lets the forge act, then cuts the connection.
 */
export type Fault = 'error' | 'reset' | 'rate-limit' | 'drop-reply';

export interface ProxiedRequest {
  method: string;
  /** With its query. */
  path: string;
  kind: 'api' | 'git';
  /** Whether it can change anything: a push, or an API call other than GET. */
  writes: boolean;
  fault?: Fault;
  /** The forge's own answer, once there is one. */
  status?: number;
}

type FaultRule = (request: ProxiedRequest) => Fault | undefined;

export interface FaultProxy {
  server: string;
  /** Every request so far, in order. A caller may empty it. */
  requests: ProxiedRequest[];
  /** Asked about each request. A caller may replace it at any time. */
  rule: FaultRule;
  /** The same repository by way of the proxy. Webhooks still name the forge's own address. */
  front(repo: Repo): { repo: Repo; url: string };
  stop(): Promise<void>;
}

const GIT_SERVICE = /\/(info\/refs\?|git-(upload|receive)-pack$)/;

function describe({ method = '', url: path = '' }: IncomingMessage): ProxiedRequest {
  if (!GIT_SERVICE.test(path)) return { method, path, kind: 'api', writes: method !== 'GET' };
  return { method, path, kind: 'git', writes: path.endsWith('/git-receive-pack') };
}

function refuse(response: ServerResponse, status: number, message: string, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ message }));
}

function pass(
  origin: string,
  seen: ProxiedRequest,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  const { method, headers } = request;
  const onward = forward(origin, { path: seen.path, method, headers, agent: false }, (reply) => {
    seen.status = reply.statusCode;
    reply.on('error', () => response.destroy());
    if (seen.fault === 'drop-reply') reply.resume().on('end', () => response.destroy());
    else reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
  });
  onward.on('error', () => response.destroy());
  response.on('close', () => onward.destroy());
  request.pipe(onward);
}

/**
 * Stands before a test forge's API and git. It runs in the caller's process, so the caller must
 * not send a synchronous `git` through it.
 */
export async function startFaultProxy(
  forge: { server: string },
  rule: FaultRule = () => undefined,
): Promise<FaultProxy> {
  const listener = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    const seen = describe(request);
    seen.fault = proxy.rule(seen);
    proxy.requests.push(seen);
    if (seen.fault === 'reset') response.destroy();
    else if (seen.fault === 'error') refuse(response, 502, 'Bad Gateway');
    else if (seen.fault === 'rate-limit') {
      refuse(response, 429, 'You have exceeded a secondary rate limit.', { 'retry-after': '1' });
    } else pass(forge.server, seen, request, response);
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const server = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  const proxy: FaultProxy = {
    server,
    requests: [],
    rule,
    front: (repo) => ({ repo: { ...repo, server }, url: `${server}/${repo.name}.git` }),
    async stop() {
      listener.close().closeAllConnections();
      await once(listener, 'close');
    },
  };
  return proxy;
}
