import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { request as httpsRequest } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { folder } from './folders';
import { program } from './programs';
import { freePort, startServer, type Server } from './servers';

type ClusterVersion = '1.21' | '1.25' | '1.34';

interface ClusterReply {
  status: number;
  body: string;
}

export interface Cluster {
  url: string;
  token: string;
  /** The path of a kubeconfig for the cluster's administrator. */
  kubeconfig: string;
  request(
    method: string,
    path: string,
    body?: unknown,
    contentType?: string,
  ): Promise<ClusterReply>;
  /** Upgrades the cluster: another kube-apiserver on the same etcd. */
  restartAs(version: ClusterVersion): Promise<void>;
  stop(): Promise<void>;
}

async function startEtcd(url: string): Promise<Server> {
  const peer = `http://127.0.0.1:${await freePort()}`;
  const args = [
    `--data-dir=${folder()}`,
    `--listen-client-urls=${url}`,
    `--advertise-client-urls=${url}`,
    `--listen-peer-urls=${peer}`,
    `--initial-advertise-peer-urls=${peer}`,
    `--initial-cluster=default=${peer}`,
  ];
  return startServer(program('etcd'), args, async () => (await fetch(`${url}/health`)).ok);
}

/** A real kube-apiserver on a real etcd, on loopback. No controllers or nodes run. */
export async function startCluster(version: ClusterVersion): Promise<Cluster> {
  const etcdUrl = `http://127.0.0.1:${await freePort()}`;
  const port = await freePort();
  const url = `https://127.0.0.1:${port}`;
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const dir = folder({
    'tokens.csv': `${token},admin,1,"system:masters"\n`,
    'sa.key': privateKey.export({ type: 'pkcs1', format: 'pem' }),
    kubeconfig: JSON.stringify({
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'test',
      clusters: [{ name: 'test', cluster: { server: url, 'insecure-skip-tls-verify': true } }],
      users: [{ name: 'admin', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'admin' } }],
    }),
  });

  function request(
    method: string,
    path: string,
    body?: unknown,
    contentType = 'application/json',
  ): Promise<ClusterReply> {
    const headers = { authorization: `Bearer ${token}`, 'content-type': contentType };
    return new Promise((resolve, reject) => {
      httpsRequest(
        url + path,
        { method, headers, rejectUnauthorized: false, agent: false },
        (reply) => {
          text(reply).then(
            (read) => resolve({ status: reply.statusCode ?? 0, body: read }),
            reject,
          );
        },
      )
        .on('error', reject)
        .end(typeof body === 'string' ? body : JSON.stringify(body));
    });
  }

  function startApiServer(as: ClusterVersion): Promise<Server> {
    const args = [
      `--etcd-servers=${etcdUrl}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      `--secure-port=${port}`,
      `--cert-dir=${dir}`,
      `--token-auth-file=${dir}/tokens.csv`,
      `--service-account-key-file=${dir}/sa.key`,
      `--service-account-signing-key-file=${dir}/sa.key`,
      '--service-account-issuer=https://127.0.0.1',
      '--service-cluster-ip-range=10.0.0.0/16',
      '--endpoint-reconciler-type=none',
    ];
    return startServer(program(`kube-apiserver-${as}`), args, async () => {
      const replies = await Promise.all(
        ['/readyz', '/api/v1/namespaces/default'].map((path) => request('GET', path)),
      );
      return replies.every(({ status }) => status === 200);
    });
  }

  const etcd = await startEtcd(etcdUrl);
  let apiServer = await startApiServer(version);
  return {
    url,
    token,
    kubeconfig: join(dir, 'kubeconfig'),
    request,
    async restartAs(next) {
      await apiServer.stop();
      apiServer = await startApiServer(next);
    },
    async stop() {
      await apiServer.stop();
      await etcd.stop();
    },
  };
}
