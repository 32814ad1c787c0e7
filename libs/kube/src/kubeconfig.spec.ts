import { delimiter, join } from 'node:path';
import { folder, freePort } from '@refit/testbed';
import { connectCluster } from './cluster';

function kubeconfig(context: string, server: string) {
  return `current-context: ${context}
clusters: [{ name: shared, cluster: { server: "${server}" } }]
contexts: [{ name: ${context}, context: { cluster: shared, user: me, namespace: ${context} } }]
users: [{ name: me, user: { token: hush } }]
`;
}

function use(files: Record<string, string>, ...names: string[]) {
  const dir = folder(files);
  process.env.KUBECONFIG = names.map((name) => join(dir, name)).join(delimiter);
}

test('without a kubeconfig there is no cluster', async () => {
  use({}, 'absent');
  await expect(connectCluster()).rejects.toThrow(/^There is no kubeconfig at .*absent/);
});

test('of several files the first wins, and a missing one is passed over', async () => {
  const files = {
    a: `\uFEFF${kubeconfig('one', 'https://127.0.0.1:1/').replaceAll('\n', '\r\n')}`,
    b: kubeconfig('two', 'https://127.0.0.1:2'),
  };
  use(files, 'absent', 'a', 'b');
  expect(await connectCluster()).toMatchObject({ server: 'https://127.0.0.1:1', namespace: 'one' });
  expect(await connectCluster('two')).toMatchObject({ namespace: 'two' });
  await expect(connectCluster('three')).rejects.toThrow('no cluster for the context "three"');
});

test('a broken kubeconfig is named by its line, and not quoted', async () => {
  use({ config: 'users:\n- user: { token: hush }\n  name: "me" x\n' }, 'config');
  await expect(connectCluster()).rejects.toThrow(/config:3 cannot be read as a kubeconfig\.$/);
});

test('a cluster that does not answer is named', async () => {
  const server = `https://127.0.0.1:${await freePort()}`;
  use({ config: kubeconfig('one', server) }, 'config');
  const cluster = await connectCluster();
  await expect(cluster.get('/version')).rejects.toThrow(`Cannot reach the cluster at ${server}`);
});
