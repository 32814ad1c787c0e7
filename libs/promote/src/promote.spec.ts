import {
  commitFiles,
  folder,
  git,
  read,
  refit,
  repository,
  startCluster,
  until,
  type Cluster,
} from '@refit/testbed';
import { execa } from 'execa';
import { parse } from 'yaml';
import { GROUP, MODULE, project } from './fixtures/projects';

const MERGE = 'application/merge-patch+json';
const CRD = `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/tugs.${GROUP}`;
const PROMOTE = ['promote', '--group', GROUP, '--from', 'v1beta1', '--to', 'v1'];

const OPERATOR = project({
  'go.mod': `module ${MODULE}\n\ngo 1.24.0\n\nrequire k8s.io/apimachinery v0.34.0\n`,
  Makefile: `generate:
	controller-gen object paths=./api/...
manifests:
	controller-gen crd paths=./api/... output:crd:dir=config
`,
  'main.go': `package main

import (
	"fmt"

	"${MODULE}/api/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"
)

func main() {
	scheme := runtime.NewScheme()
	if err := v1beta1.AddToScheme(scheme); err != nil {
		panic(err)
	}
	kinds, _, _ := scheme.ObjectKinds(&v1beta1.Tug{})
	fmt.Println(kinds[0].Version, len(scheme.AllKnownTypes()))
}
`,
});

describe('an operator on a real API server', () => {
  let cluster: Cluster;
  let dir: string;

  function tugs(version: string, rest = '') {
    return `/apis/${GROUP}/${version}/namespaces/default/tugs${rest}`;
  }
  async function call(method: string, path: string, body?: unknown, type?: string) {
    const reply = await cluster.request(method, path, body, type);
    if (reply.status >= 300) throw new Error(reply.body);
    return JSON.parse(reply.body);
  }
  async function applyCrd(versions = ['v1', 'v1beta1']) {
    const crd = parse(read(dir, `config/${GROUP}_tugs.yaml`));
    crd.spec.versions = crd.spec.versions.filter(({ name }: { name: string }) =>
      versions.includes(name),
    );
    await call('PATCH', `${CRD}?fieldManager=test`, crd, 'application/apply-patch+yaml');
    await until('the CRD', () => call('GET', tugs(crd.spec.versions[0].name)));
  }
  function migrate(...flags: string[]) {
    const env = { KUBECONFIG: cluster.kubeconfig };
    return refit([...PROMOTE, '--migrate-storage', ...flags], { env });
  }

  beforeAll(async () => {
    dir = repository(OPERATOR);
    const starting = startCluster('1.34');
    const generating = execa('sh', ['-c', 'go mod tidy && make generate manifests'], { cwd: dir });
    cluster = await starting;
    await generating;
    commitFiles(dir, {});
    await applyCrd();
    for (const name of ['busy', 'idle']) {
      const tug = { apiVersion: `${GROUP}/v1beta1`, kind: 'Tug', spec: { tonnes: 1 } };
      await call('POST', tugs('v1beta1'), { ...tug, metadata: { name } });
      await call('PATCH', tugs('v1beta1', `/${name}/status`), { status: { tonnes: 2 } }, MERGE);
    }
  });

  afterAll(() => cluster.stop());

  test('the migration is refused before the promoted CRD is applied', async () => {
    const { exitCode, stderr } = await migrate('--write');
    expect(exitCode).toBe(1);
    expect(stderr).toContain(`v1 is not the served and stored version of tugs.${GROUP}`);
  });

  test('the promotion generates and builds, and the program knows both versions', async () => {
    const { exitCode, stdout } = await refit([...PROMOTE, '--json'], { cwd: dir });
    expect(JSON.parse(stdout)).toMatchObject({
      commands: ['make generate', 'make manifests', 'go build -o /dev/null ./...'].map(
        (command) => ({ command, ok: true }),
      ),
      unstable: [],
    });
    expect(exitCode).toBe(0);
    expect((await execa('go', ['run', '.'], { cwd: dir })).stdout).toBe('v1 2');
    expect((await execa('gofmt', ['-l', '.'], { cwd: dir })).stdout).toBe('');
  });

  test('a second run changes nothing', async () => {
    commitFiles(dir, {});
    const { stdout } = await refit([...PROMOTE, '--no-generate'], { cwd: dir });
    expect(stdout).toContain('Already promoted');
    expect(git(dir, 'status', '--porcelain')).toBe('');
  });

  test('older objects are read and updated through both versions, status included', async () => {
    await applyCrd();
    expect(await call('GET', tugs('v1', '/busy'))).toMatchObject({ status: { tonnes: 2 } });
    for (const [writer, reader, tonnes] of [
      ['v1', 'v1beta1', 10],
      ['v1beta1', 'v1', 20],
    ] as const) {
      await call('PATCH', tugs(writer, '/busy'), { spec: { tonnes } }, MERGE);
      await call('PATCH', tugs(writer, '/busy/status'), { status: { tonnes: -tonnes } }, MERGE);
      expect(await call('GET', tugs(reader, '/busy'))).toMatchObject({
        apiVersion: `${GROUP}/${reader}`,
        spec: { tonnes },
        status: { tonnes: -tonnes },
      });
    }
  });

  test('the migration shows what is due, and the old owner references', async () => {
    const { uid } = (await call('GET', tugs('v1', '/idle'))).metadata;
    const ownerReferences = [{ apiVersion: `${GROUP}/v1beta1`, kind: 'Tug', name: 'idle', uid }];
    const labels = { app: 'log' };
    await call('POST', '/apis/apps/v1/namespaces/default/statefulsets', {
      metadata: { name: 'log', ownerReferences },
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [{ name: 'log', image: 'log' }] } },
        volumeClaimTemplates: [
          {
            metadata: { name: 'data', ownerReferences },
            spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
          },
        ],
      },
    });
    const { exitCode, stdout } = await migrate();
    expect(exitCode).toBe(1);
    expect(stdout).toContain('storedVersions [v1beta1, v1] -> [v1]');
    expect(stdout).toContain('older version in 1 object (statefulsets default/log)');
    expect(stdout).toContain('The volumeClaimTemplates of 1 StatefulSet (default/log)');
    expect((await call('GET', CRD)).status.storedVersions).toEqual(['v1beta1', 'v1']);
  });

  test('after the migration only v1 is stored, and the old version can go', async () => {
    const before = await call('GET', tugs('v1', '/idle'));
    expect((await migrate('--write')).stdout).toContain('Migrated 2 objects.');
    expect((await call('GET', CRD)).status.storedVersions).toEqual(['v1']);
    expect(await migrate()).toMatchObject({ exitCode: 0 });

    await applyCrd(['v1']);
    const after = await call('GET', tugs('v1', '/idle'));
    expect(after.metadata.resourceVersion).not.toBe(before.metadata.resourceVersion);
    expect(after).toMatchObject({ spec: { tonnes: 1 }, status: { tonnes: 2 } });
  });
});

test('a generator that fails, or whose output varies, fails the command', async () => {
  const failing = folder(project({ Makefile: 'generate:\n\techo no room; false\n' }));
  expect(await refit([...PROMOTE, failing])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/✗ make generate[^]*no room/),
  });

  const varying = folder(project({ Makefile: 'manifests:\n\techo again >> count\n' }));
  const { exitCode, stdout } = await refit([...PROMOTE, varying, '--json']);
  expect([exitCode, JSON.parse(stdout).unstable]).toEqual([1, ['count']]);
});

test('a dry run lists the files and writes none', async () => {
  const dir = repository(project());
  const { stdout } = await refit([...PROMOTE, '--dry-run', '--alias', 'tugs', '--json'], {
    cwd: dir,
  });
  expect(JSON.parse(stdout)).toMatchObject({
    packages: [{ from: 'api/v1beta1', to: 'api/v1', alias: 'tugs' }],
    files: ['api/v1/register.go', 'api/v1/types.go'],
  });
  expect(git(dir, 'status', '--porcelain')).toBe('');
});
