import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { connectCluster } from '@refit/kube';
import { folder, program, read, refit, startCluster, type Cluster } from '@refit/testbed';
import { execa } from 'execa';
import { readRevision, writeRevision } from './storage';

const MERGE = 'application/merge-patch+json';
const PASSWORD = 'correct-horse-battery';

function chart({ old = false, defaultBackend = true } = {}) {
  const backend = old
    ? '{ serviceName: web, servicePort: 80 }'
    : '{ service: { name: web, port: { number: 80 } } }';
  const beta = old ? 'beta1' : '';
  const files = {
    'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
    'values.yaml': 'schedule: 0 1 * * *\n',
    'templates/ingress.yaml': `apiVersion: networking.k8s.io/v1${beta}
kind: Ingress
metadata:
  name: {{ .Release.Name }}
spec:
  ${defaultBackend ? `${old ? 'backend' : 'defaultBackend'}: ${backend}` : ''}
  rules:
    - http:
        paths:
          - path: /
            ${old ? '' : 'pathType: ImplementationSpecific'}
            backend: ${backend}
`,
    'templates/budget.yaml': `apiVersion: policy/v1${beta}
kind: PodDisruptionBudget
metadata:
  name: {{ .Release.Name }}
spec:
  minAvailable: 1
  selector: { matchLabels: { app: web } }
`,
    'templates/cron.yaml': `apiVersion: batch/v1${beta}
kind: CronJob
metadata:
  name: {{ .Release.Name }}
spec:
  schedule: {{ .Values.schedule }}
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{ name: sweep, image: sweep }]
`,
    'templates/hook.yaml': `apiVersion: policy/v1${beta}
kind: PodDisruptionBudget
metadata:
  name: {{ .Release.Name }}-farewell
  annotations: { helm.sh/hook: pre-delete }
spec:
  maxUnavailable: 1
  selector: { matchLabels: { app: farewell } }
`,
    'templates/secret.yaml': `apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
stringData: { password: ${PASSWORD} }
`,
  };
  const policy = `apiVersion: policy/v1beta1
kind: PodSecurityPolicy
metadata:
  name: {{ .Release.Name }}
spec:
  seLinux: { rule: RunAsAny }
  runAsUser: { rule: RunAsAny }
  fsGroup: { rule: RunAsAny }
  supplementalGroups: { rule: RunAsAny }
`;
  return folder(old ? { ...files, 'templates/policy.yaml': policy } : files);
}

const RELEASES = [
  { name: 'three', binary: 'helm-3', driver: 'secret' },
  { name: 'four', binary: 'helm-4', driver: 'secret' },
  { name: 'mapped', binary: 'helm-4', driver: 'configmap' },
] as const;

let cluster: Cluster;

function helm({ name, binary, driver }: (typeof RELEASES)[number], ...args: string[]) {
  const env = { KUBECONFIG: cluster.kubeconfig, HELM_DRIVER: driver, HOME: folder() };
  const argv0 = name === 'four' ? 'helm4' : 'helm';
  return execa(program(binary), args, { env, argv0, reject: false });
}

function refitHelm(args: string[], env = {}) {
  return refit(['helm', ...args], { env: { KUBECONFIG: cluster.kubeconfig, ...env } });
}

async function get(path: string) {
  const { status, body } = await cluster.request('GET', path);
  return status === 200 ? JSON.parse(body) : undefined;
}

function ingress(name: string) {
  return get(`/apis/networking.k8s.io/v1/namespaces/default/ingresses/${name}`);
}

async function label(version: string, name: string) {
  const path = `/apis/networking.k8s.io/${version}/namespaces/default/ingresses/${name}`;
  const reply = await cluster.request('PATCH', path, { metadata: { labels: { a: 'b' } } }, MERGE);
  expect(reply.status).toBe(200);
}

function secretPath(name: string, revision: number, namespace = 'default') {
  return `/api/v1/namespaces/${namespace}/secrets/sh.helm.release.v1.${name}.v${revision}`;
}

function recordIn(secret: { data: { release: string } }) {
  const packed = Buffer.from(secret.data.release, 'base64').toString();
  return JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString());
}

/** Stores a first revision by hand, in a namespace of its own. */
async function store(namespace: string, name: string, content: Buffer) {
  await cluster.request('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
  const { status } = await cluster.request('POST', `/api/v1/namespaces/${namespace}/secrets`, {
    metadata: {
      name: `sh.helm.release.v1.${name}.v1`,
      labels: { owner: 'helm', name, version: '1', status: 'deployed' },
    },
    stringData: { release: content.toString('base64') },
  });
  expect(status).toBe(201);
}

const OLD_CRON_JOB = 'apiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: sweep\n';

beforeAll(async () => {
  cluster = await startCluster('1.21');
  const old = chart({ old: true });
  await Promise.all(
    RELEASES.map(async (release) => {
      const { name } = release;
      const installed = await helm(release, 'install', name, old, '--labels', 'team=till');
      const upgraded = await helm(release, 'upgrade', name, old, '--set', 'schedule=0 2 * * *');
      expect([installed, upgraded]).toMatchObject([{ exitCode: 0 }, { exitCode: 0 }]);
    }),
  );
  // Others write to live objects too. After the upgrade, that drops Helm's managedFields entry.
  await label('v1beta1', 'four');
  await cluster.restartAs('1.25');
  await label('v1', 'mapped');
});

afterAll(() => cluster.stop());

test('the diff shows by default, without secrets, and nothing is written', async () => {
  const before = await get(secretPath('four', 2));
  const { exitCode, stdout } = await refitHelm(['--all', '--to', '1.25']);
  expect(exitCode).toBe(1);
  expect(stdout).toContain('default/three revisions 1, 2: shop/templates/ingress.yaml');
  expect(stdout).toContain('default/mapped revisions 1, 2: shop/templates/hook.yaml (hook)');
  expect(stdout).toContain('+apiVersion: networking.k8s.io/v1\n');
  expect(stdout).toContain("default/four live Ingress four: Helm's managedFields");
  expect(stdout).toContain('6 revisions of 3 releases to convert');
  expect(stdout).not.toContain(PASSWORD);
  expect(await get(secretPath('four', 2))).toEqual(before);
});

test('a private backup puts the records back', async () => {
  const before = await get(secretPath('four', 1));
  const live = await ingress('four');
  const { stdout } = await refitHelm(['four', '--to', '1.25', '--write', '--json']);
  const { backup } = JSON.parse(stdout);
  expect(statSync(backup).mode & 0o777).toBe(0o600);
  expect(statSync(dirname(backup)).mode & 0o777).toBe(0o700);
  expect(JSON.parse(read('/', backup))).toMatchObject({ format: 'refit-helm-backup', version: 1 });

  const after = await get(secretPath('four', 1));
  expect(after.metadata.labels).toEqual({ ...before.metadata.labels, team: 'till' });
  const converted = { manifest: '', hooks: [] };
  expect({ ...recordIn(after), ...converted }).toEqual({ ...recordIn(before), ...converted });
  expect(recordIn(after).apply_method).toBe('ssa');
  expect((await ingress('four')).spec).toEqual(live.spec);

  expect((await refitHelm(['--restore', backup])).stdout).toBe(
    'Restored 2 revisions of 1 release.',
  );
  expect((await get(secretPath('four', 1))).data).toEqual(before.data);
});

test('a run that was cut off is finished by the next', async () => {
  await store('cut', 'cut', gzipSync(JSON.stringify({ manifest: OLD_CRON_JOB })));
  const { metadata, data } = await get(secretPath('cut', 1, 'cut'));
  const labels = { ...metadata.labels, version: '2' };
  const second = { metadata: { name: 'sh.helm.release.v1.cut.v2', labels }, data };
  await cluster.request('POST', '/api/v1/namespaces/cut/secrets', second);
  await cluster.request('PATCH', secretPath('cut', 2, 'cut'), { immutable: true }, MERGE);

  const args = ['cut', '-n', 'cut', '--to', '1.25', '--write', '--json'];
  const stopped = await refitHelm(args);
  expect(stopped.exitCode).toBe(1);
  expect(stopped.stderr).toContain('Running it again finishes it');

  await cluster.request('DELETE', secretPath('cut', 2, 'cut'));
  await cluster.request('POST', '/api/v1/namespaces/cut/secrets', second);
  expect(JSON.parse((await refitHelm(args)).stdout).releases[0].revisions).toEqual([2]);
  expect(recordIn(await get(secretPath('cut', 1, 'cut'))).manifest).toContain('batch/v1\n');
});

test('a record that changed after it was read is not overwritten', async () => {
  await store('raced', 'raced', gzipSync('{}'));
  process.env.KUBECONFIG = cluster.kubeconfig;
  const connection = await connectCluster();
  const name = 'sh.helm.release.v1.raced.v1';
  const seen = await readRevision(connection, { resource: 'secrets', namespace: 'raced', name });
  const path = secretPath('raced', 1, 'raced');
  await cluster.request('PATCH', path, { metadata: { labels: { status: 'superseded' } } }, MERGE);

  await expect(writeRevision(connection, seen!, 'bGF0ZQ==')).rejects.toMatchObject({ status: 409 });
  expect((await get(path)).data.release).toBe(seen!.data);
});

test('a successor that the cluster lacks is waited for, and a listed Secret is not shown', async () => {
  const items = [
    { apiVersion: 'batch/v1beta1', kind: 'CronJob', metadata: { name: 'sweep' } },
    { apiVersion: 'v1', kind: 'Secret', stringData: { password: PASSWORD } },
  ];
  const manifest = `${JSON.stringify({ apiVersion: 'v1', kind: 'List', items })}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta2
kind: FlowSchema
metadata: { name: bulk }
`;
  await store('early', 'early', gzipSync(JSON.stringify({ manifest })));
  const { exitCode, stdout } = await refitHelm(['early', '-n', 'early', '--to', '1.29', '--write']);
  expect(exitCode).toBe(1);
  expect(stdout).toContain('CronJob sweep: batch/v1beta1 -> batch/v1');
  expect(stdout).toMatch(/needs a person: .*FlowSchema.*1\.25 does not serve/);
  expect(stdout).not.toContain(PASSWORD);
});

describe.each(RELEASES)('$binary with the $driver driver', (release) => {
  const { name } = release;
  const backup = join(folder(), 'backup.json');

  test('upgrade fails until the release is repaired', async () => {
    const blocked = await helm(release, 'upgrade', name, chart());
    expect(blocked.stderr).toContain('no matches for kind');
    const repair = [name, '-n', 'default', '--to', '1.25', '--write', '--backup', backup];
    expect(await refitHelm(repair)).toMatchObject({ exitCode: 0, stderr: '' });
    expect((await refitHelm(repair)).stdout).toContain('No stored release has anything to convert');
  });

  test('the first upgrade removes a field from the live object', async () => {
    const upgraded = await helm(release, 'upgrade', name, chart({ defaultBackend: false }));
    expect(upgraded).toMatchObject({ exitCode: 0 });
    expect((await ingress(name)).spec).not.toHaveProperty('defaultBackend');
  });

  test("the backup is refused once it would undo Helm's work", async () => {
    const { exitCode, stderr } = await refitHelm(['--restore', backup]);
    expect(exitCode).toBe(1);
    expect(stderr).toContain('has changed since the repair. Nothing was restored.');
  });

  test('rollback to the first revision works', async () => {
    expect(await helm(release, 'rollback', name, '1')).toMatchObject({ exitCode: 0 });
    expect((await ingress(name)).spec.defaultBackend.service.name).toBe('web');
    const cronJob = await get(`/apis/batch/v1/namespaces/default/cronjobs/${name}`);
    expect(cronJob.spec.schedule).toBe('0 1 * * *');
  });

  test('uninstall runs the converted hook and removes the objects', async () => {
    expect(await helm(release, 'uninstall', name)).toMatchObject({ exitCode: 0 });
    expect(await ingress(name)).toBeUndefined();
    const budgets = '/apis/policy/v1/namespaces/default/poddisruptionbudgets';
    expect(await get(`${budgets}/${name}-farewell`)).toBeDefined();
  });
});

describe('bad records', () => {
  const megabyte = gzipSync(Buffer.alloc(2 ** 20, ' '), { level: 9 });
  const memoryCap = { NODE_OPTIONS: '--max-old-space-size=128' };

  test.each([
    ['bomb', Buffer.concat(Array(700).fill(megabyte)), 'unpacks to more than 32 MiB'],
    ['deep', gzipSync('['.repeat(30_000_000)), 'has more than 200 levels'],
    ['torn', gzipSync(`{"manifest": "${PASSWORD}`), 'does not hold a Helm release'],
  ])('%s is refused within a small heap', async (name, content, fault) => {
    await store('bad', name, content);
    const result = await refitHelm([name, '-n', 'bad', '--to', '1.25', '--write'], memoryCap);
    expect(result.exitCode).toBe(2);
    expect(result.stderr).toContain(`Secret bad/sh.helm.release.v1.${name}.v1 ${fault}`);
    expect(result.stderr).not.toContain(PASSWORD);
  });

  test('they do not hold up the other releases, gzipped or not', async () => {
    await store('bad', 'plain', Buffer.from(JSON.stringify({ manifest: OLD_CRON_JOB })));
    const { exitCode, stdout } = await refitHelm(['-A', '--to', '1.25', '--write', '--json']);
    expect(exitCode).toBe(1);
    expect(JSON.parse(stdout).left).toHaveLength(3);
    expect(recordIn(await get(secretPath('plain', 1, 'bad'))).manifest).toContain('batch/v1\n');
  });
});

test.each([
  [['absent', '--to', '1.25'], 'There is no release absent in the namespace default'],
  [['a,owner!=helm', '--to', '1.25'], 'cannot be the name of a release'],
  [['--to', '1.25'], 'Name one release, or give --all.'],
])('%j is wrong usage', async (args, message) => {
  const { exitCode, stderr } = await refitHelm(args);
  expect(exitCode).toBe(2);
  expect(stderr).toContain(message);
});
