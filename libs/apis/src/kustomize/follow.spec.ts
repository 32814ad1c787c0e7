import { folder, read } from '@refit/testbed';
import { convertPaths, convertTree } from '../tree';

const to = '1.25';
const HEADER = 'apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata:\n  name: quay\n';
const BASE = {
  'base/app.yaml': `${HEADER}spec:
  template:
    metadata:
      labels: {app: quay}
---
apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: quay
spec:
  backend: {serviceName: quay, servicePort: 80}
`,
};

async function overlay(kustomization, files = {}) {
  const dir = folder({ ...BASE, 'prod/kustomization.yaml': kustomization, ...files });
  const { left } = await convertTree(dir, { to, write: true });
  return { dir, left, kustomization: read(dir, 'prod/kustomization.yaml') };
}

test('a merge patch follows its object, and gets no defaults', async () => {
  const patch = `${HEADER}spec:\n  replicas: 3\n`;
  const { dir, left } = await overlay('patchesStrategicMerge: [size.yaml]\n', {
    'prod/size.yaml': patch,
  });
  expect([read(dir, 'prod/size.yaml'), left]).toEqual([
    patch.replace('extensions/v1beta1', 'apps/v1'),
    [],
  ]);
});

test('a patch that is given without its base is reported, not converted', async () => {
  const dir = folder({
    'kustomization.yaml': 'patches:\n- path: size.yaml\n',
    'size.yaml': HEADER,
  });
  const { files, left } = await convertPaths(dir, ['size.yaml'], { to, write: true });
  expect([files, left]).toMatchObject([[], [{ path: 'size.yaml', line: 1 }]]);
});

test('an inline patch follows', async () => {
  const before = `patches:\n- patch: |-\n    ${HEADER.trimEnd().replaceAll('\n', '\n    ')}\n`;
  expect((await overlay(before)).kustomization).toBe(
    before.replace('extensions/v1beta1', 'apps/v1'),
  );
});

test('a target and its pointers follow, and a reshaped value is reported', async () => {
  const { dir, kustomization, left } = await overlay(
    `patchesJson6902:
- path: route.json
  target: {group: extensions, version: v1beta1, kind: Ingress, name: prod-quay}
`,
    {
      'prod/route.json': `[
  {"op": "replace", "path": "/spec/backend/servicePort", "value": 81},
  {"op": "add", "path": "/spec/rules", "value": [{"http": {"paths": [{"backend": {}}]}}]}
]`,
    },
  );
  expect(kustomization).toContain('{group: networking.k8s.io, version: v1, kind: Ingress,');
  expect(read(dir, 'prod/route.json')).toContain('"/spec/defaultBackend/service/port/number"');
  expect(left).toMatchObject([{ path: 'prod/route.json', line: 3 }]);
});

test('variables and replacements follow', async () => {
  const { kustomization, left } = await overlay(`vars:
- objref: {apiVersion: extensions/v1beta1, kind: Deployment, name: quay}
replacements:
- targets:
  - select: {version: v1beta1, kind: Ingress}
    fieldPaths: [spec.backend.serviceName]
`);
  expect(kustomization).toMatch(/apiVersion: apps\/v1,[^]*version: v1,/);
  expect(left).toMatchObject([{ line: 6 }]);
});

test.each([
  ['an object from elsewhere', '{group: extensions, version: v1beta1, kind: Ingress, name: far}'],
  ['objects that part ways', '{group: extensions, version: v1beta1}'],
])('a target that picks %s is reported', async (_, target) => {
  const before = `patches:\n- path: p.yaml\n  target: ${target}\n`;
  expect(await overlay(before)).toMatchObject({ kustomization: before, left: [{ line: 3 }] });
});

test('a patch to Recreate is told of the rollingUpdate that its base now has', async () => {
  const files = { 'prod/p.yaml': `${HEADER}spec:\n  strategy: {type: Recreate}\n` };
  const { left } = await overlay('patches:\n- path: p.yaml\n', files);
  expect(left).toMatchObject([
    { path: 'prod/p.yaml', line: 6, reason: expect.stringContaining('rollingUpdate: null') },
  ]);
});
