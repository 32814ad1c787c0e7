import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { folder, git, read, repository } from '@refit/testbed';
import { apiPackage, GROUP, MODULE, project, promoted, promoteIn } from '../fixtures/projects';

const GO_MOD = { 'go.mod': `module ${MODULE}\n` };

test.each(['api', 'api/fleet', 'apis/fleet', 'pkg/apis/fleet'])(
  '%s/v1beta1 is copied, and the copy is the stored version',
  async (parent) => {
    const files = apiPackage(`${parent}/v1beta1`);
    const { text } = await promoted({ ...GO_MOD, ...files }, { groups: ['Fleet'] });
    const wanted = apiPackage(`${parent}/v1`);
    expect(text(`${parent}/v1/register.go`)).toBe(wanted[`${parent}/v1/register.go`]);
    expect(text(`${parent}/v1/types.go`)).toBe(
      wanted[`${parent}/v1/types.go`]?.replace('root=true\n', '$&// +kubebuilder:storageversion\n'),
    );
    expect(text(`${parent}/v1beta1/types.go`)).toBe(files[`${parent}/v1beta1/types.go`]);
  },
);

test('the storage marker leaves whichever version had it, and deprecation is not copied', async () => {
  function marked(dir: string, marker: string) {
    const files = apiPackage(dir);
    const types = files[`${dir}/types.go`]!.replace('type Tug', `// +kubebuilder:${marker}\n$&`);
    return { ...files, [`${dir}/types.go`]: types };
  }
  const { text } = await promoted({
    ...GO_MOD,
    ...marked('api/v1alpha1', 'storageversion'),
    ...marked('api/v1beta1', 'deprecatedversion'),
  });
  expect(text('api/v1alpha1/types.go')).not.toContain('storageversion');
  expect(text('api/v1/types.go').match(/storageversion|deprecatedversion/g)).toEqual([
    'storageversion',
  ]);
});

test('copies import each other, and the old packages still import each other', async () => {
  const berth = `package v1beta1\n\nimport "${MODULE}/api/port/v1beta1"\n\ntype Berth v1beta1.Load\n`;
  const { text } = await promoted(
    {
      ...GO_MOD,
      ...apiPackage('api/fleet/v1beta1'),
      ...apiPackage('api/port/v1beta1', 'port.example.com', 'Crane'),
      'api/fleet/v1beta1/berth.go': berth,
      'api/fleet/v1beta1/testdata/tug.bin': Uint8Array.of(0, 1, 2),
    },
    { groups: [GROUP, 'port'] },
  );
  expect(text('api/fleet/v1/berth.go')).toBe(
    `package v1\n\nimport portv1 "${MODULE}/api/port/v1"\n\ntype Berth portv1.Load\n`,
  );
  expect(text('api/fleet/v1beta1/berth.go')).toBe(berth);
  expect(text('api/fleet/v1/testdata/tug.bin')).toBe('\0\x01\x02');
});

test("a group named in the folder above is found, and another API's version is kept", async () => {
  const { text } = await promoted({
    ...GO_MOD,
    'pkg/apis/fleet/register.go': `package fleet\n\nconst GroupName = "${GROUP}"\n`,
    'pkg/apis/fleet/v1beta1/register.go': `package v1beta1

var SchemeBuilder = runtime.NewSchemeBuilder()
var Own = schema.GroupVersion{Group: fleet.GroupName, Version: "v1beta1"}
var Jobs = schema.GroupVersion{Group: "batch", Version: "v1beta1"}
`,
  });
  expect(text('pkg/apis/fleet/v1/register.go').match(/Version: "\w+"/g)).toEqual([
    'Version: "v1"',
    'Version: "v1beta1"',
  ]);
});

test('a conversion hub stays the hub, and its copy converts to it', async () => {
  const spoke = `package v1alpha1\n\nimport "${MODULE}/api/v1beta1"\n\nvar hub v1beta1.Tug\n`;
  const { text, left } = await promoted(
    project({
      'api/v1beta1/hub.go': 'package v1beta1\n\n// Hub marks the hub.\nfunc (*Tug) Hub() {}\n',
      ...apiPackage('api/v1alpha1'),
      'api/v1alpha1/convert.go': spoke,
    }),
  );
  expect(text('api/v1/hub.go')).toBe('package v1\n');
  expect(text('api/v1/hub_conversion.go')).toContain(
    'func (in *Tug) ConvertTo(hub conversion.Hub)',
  );
  expect(text('api/v1alpha1/convert.go')).toBe(spoke);
  expect(left).toContainEqual(
    expect.stringMatching(/^api\/v1alpha1\/convert.go:3: Another version/),
  );
});

test('a module is repointed only if it builds against the API in this tree', async () => {
  const user = `package main\n\nimport "${MODULE}/api/v1beta1"\n\nvar tug v1beta1.Tug\n`;
  const { files, left } = await promoted({
    ...apiPackage('api/v1beta1'),
    'api/go.mod': `module ${MODULE}/api\n`,
    'go.mod': `module ${MODULE}\n\nreplace ${MODULE}/api => ./api\n`,
    'main.go': user,
    'go.work': 'use (\n\t./api\n\t./cli\n)\n',
    'cli/go.mod': `module ${MODULE}/cli\n`,
    'cli/main.go': user,
    'example/go.mod': `module example\n\nrequire ${MODULE}/api v1.2.0\n`,
    'example/main.go': user,
    'vendor/other/main.go': user,
  });
  expect(files.filter((path) => path.endsWith('main.go'))).toEqual(['cli/main.go', 'main.go']);
  expect(left).toEqual([expect.stringMatching(/^example\/main.go:3: .* a published/)]);
});

test('CRLF and a byte order mark give the same result, and are kept', async () => {
  const files = project({
    'main.go': `package main\n\nimport "${MODULE}/api/v1beta1"\n\nvar tug v1beta1.Tug\n`,
    'tug.yaml': `apiVersion: ${GROUP}/v1beta1\nkind: Tug\n`,
  });
  function asSavedOnWindows(text: unknown) {
    return `\uFEFF${String(text).replaceAll('\n', '\r\n')}`;
  }
  const clean = await promoted(files);
  const saved = await promoted(
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, asSavedOnWindows(text)])),
  );
  expect(saved.files).toEqual(clean.files);
  for (const path of clean.files) expect(saved.text(path)).toBe(asSavedOnWindows(clean.text(path)));
});

describe('nothing is written', () => {
  const changedCopy = apiPackage('api/v1')['api/v1/types.go']!.replace('Tonnes int', 'Tons int');
  const importer = `package main\n\nimport "${MODULE}/api/v1beta1"\n\nvar tug v1beta1.Tug\n`;

  test.each([
    ['an unknown group', {}, { groups: ['navy'] }, '"navy" is not a group with a Go package'],
    ['a bad version', {}, { to: '../v1' }, '"../v1" is not an API version'],
    ['a target that differs', { 'api/v1/types.go': changedCopy }, {}, 'api/v1/types.go:6 differs'],
    ['a target with other files', { 'api/v1/a.go': 'package v1\n' }, {}, 'a.go has no counterpart'],
    ['broken Go', { 'main.go': `${importer}func (\n` }, {}, /^main.go:6:/],
    [
      'an alias that is taken',
      { 'main.go': importer },
      { aliases: { fleet: 'tug' } },
      'The alias tug is taken by main.go:5',
    ],
  ])('for %s', async (_, files, changes, message) => {
    const dir = repository(project(files));
    const refused = promoteIn(dir, changes);
    await expect(refused).rejects.toThrow(message);
    await expect(refused).rejects.toMatchObject({ exitCode: 2 });
    expect(git(dir, 'status', '--porcelain')).toBe('');
  });

  test('through a link out of the project', async () => {
    const [dir, outside] = [folder(project()), folder()];
    symlinkSync(outside, join(dir, 'api/v1'));
    await expect(promoteIn(dir)).rejects.toThrow('through a symbolic link');
    expect(() => read(outside, 'types.go')).toThrow('ENOENT');
  });
});
