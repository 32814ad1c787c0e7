import { gzipSync } from 'node:zlib';
import { bundledCatalog as catalog } from '@refit/catalog';
import { planUpgrade } from '@refit/plan';
import { folder, startCluster } from '@refit/testbed';
import { act, previewAction } from '.';

const MANIFEST = `apiVersion: rbac.authorization.k8s.io/v1beta1
kind: Role
metadata:
  name: reader
`;

function storedRelease(name) {
  const release = {
    name,
    namespace: 'default',
    version: 1,
    info: { status: 'deployed' },
    manifest: MANIFEST,
  };
  return {
    type: 'helm.sh/release.v1',
    metadata: {
      name: `sh.helm.release.v1.${name}.v1`,
      labels: { owner: 'helm', name, version: '1', status: 'deployed' },
    },
    stringData: { release: gzipSync(JSON.stringify(release)).toString('base64') },
  };
}

let cluster;
beforeAll(async () => {
  cluster = await startCluster('1.34');
  process.env.KUBECONFIG = cluster.kubeconfig;
});
afterAll(() => cluster.stop());

it('repairs Helm releases only as they were approved', async () => {
  const dir = folder({ 'refit.yaml': 'steps: { repair: { helm: { namespace: default } } }' });
  const [step] = (await planUpgrade(dir, { to: '1.34', catalog })).steps;
  const context = { dir, catalog };
  await cluster.request('POST', '/api/v1/namespaces/default/secrets', storedRelease('first'));
  const approved = await previewAction(step, context);
  expect(approved.text).toMatch(/^\+apiVersion: rbac.authorization.k8s.io\/v1$/m);

  await cluster.request('POST', '/api/v1/namespaces/default/secrets', storedRelease('second'));
  const { changed } = await act(step, context, approved.digest);
  expect(changed.text).toMatch(/first[^]*second/);

  expect(await act(step, context, changed.digest)).toMatchObject({
    commands: [{ part: 'after', ok: true, output: expect.stringContaining('Backup: ') }],
  });
  expect((await previewAction(step, context)).text).toContain('No stored release has anything');
});
