import { join } from 'node:path';
import { bundledCatalog as catalog } from '@refit/catalog';
import { applyMoves } from '@refit/pins';
import { planPromotion, planUpgrade } from '@refit/plan';
import { git, read, repository, writeFiles } from '@refit/testbed';
import { execaSync } from 'execa';
import { carryOut, verifyStep } from '..';

const { clientGo, controllerRuntime, controllerTools } = catalog.releases['1.34'];

const REQUIRE_K8S = 'require (\n\tk8s.io/apimachinery v0.33.4\n\tk8s.io/client-go v0.33.4\n)\n';
const LIBRARY = `package lib

import (
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/homedir"
)

var Homes = sets.New(homedir.HomeDir())
`;
const PROGRAM = 'package main\n\nimport "project/lib"\n\nfunc main() { println(len(lib.Homes)) }\n';

function goMod(name, rest = '') {
  return `module ${name}\n\ngo 1.24.0\n\n${rest}`;
}

function go(dir, ...args) {
  return execaSync('go', args, { cwd: dir }).stdout;
}

async function clientGoStep(dir, to = '1.34') {
  const { steps } = await planUpgrade(dir, { to, catalog });
  return { ...steps.find(({ id }) => id === 'client-go'), retries: 0 };
}

async function upgrade(dir, to) {
  const outcome = await carryOut(await clientGoStep(dir, to), { dir, catalog });
  expect(outcome.commands.filter(({ ok }) => !ok)).toEqual([]);
  return outcome;
}

it('tidies, vendors and builds a module, and the one that replaces it with a folder', async () => {
  const dir = repository({
    'go.mod': goMod('project/lib', REQUIRE_K8S),
    'lib.go': LIBRARY,
    'tool/go.mod': goMod(
      'project/tool',
      'require project/lib v0.0.0\n\nreplace project/lib => ../',
    ),
    'tool/main.go': PROGRAM,
    'tool/vendor/modules.txt': '',
    'refit.yaml': 'pins: { ignore: frozen }',
    'frozen/go.mod': goMod('project/frozen', 'replace project/lib => ../'),
    'frozen/main.go': PROGRAM,
    'template/go.mod': 'module {{ .Name }} {{ .More }}\n',
  });
  await upgrade(dir);
  expect(read(dir, 'go.sum')).toContain(`k8s.io/client-go ${clientGo} `);
  expect(read(dir, 'tool/vendor/modules.txt')).toContain(`# k8s.io/client-go ${clientGo}\n`);
  expect(go(join(dir, 'tool'), 'mod', 'tidy', '-diff')).toBe('');
  expect(git(dir, 'status', '--porcelain')).not.toMatch(/tool\/tool|frozen/);
});

it('settles a vendored workspace, and raises its go line', async () => {
  const dir = repository({
    'go.work': 'go 1.22\n\nuse (\n\t./lib\n\t./tool\n)\n',
    'vendor/modules.txt': '## workspace\n',
    'lib/go.mod': `module project/lib\n\ngo 1.22\n\n${REQUIRE_K8S}`,
    'lib/lib.go': LIBRARY,
    'tool/go.mod': 'module project/tool\n\ngo 1.22\n',
    'tool/main.go': PROGRAM,
  });
  const { notes } = await upgrade(dir);
  expect(read(dir, 'vendor/modules.txt')).toContain(`# k8s.io/client-go ${clientGo}\n`);
  expect(read(dir, 'go.work')).toMatch(/^go 1\.24/);
  expect(notes).toEqual([expect.stringContaining('lib/go.mod now asks for Go 1.24.0, not 1.22')]);
});

it("keeps a module's own vendor folder beside a go.work", async () => {
  const dir = repository({
    'go.work': 'go 1.24.0\n\nuse .\n',
    'go.mod': goMod('project/lib', REQUIRE_K8S),
    'vendor/modules.txt': '',
    'lib.go': LIBRARY,
  });
  await upgrade(dir);
  expect(read(dir, 'vendor/modules.txt')).toContain(`# k8s.io/client-go ${clientGo}\n`);
  expect(read(dir, 'vendor/modules.txt')).not.toContain('## workspace');
});

it('follows replace lines, and takes controller-runtime and controller-gen along', async () => {
  const dir = repository({
    'go.mod': goMod(
      'project/lib',
      `${REQUIRE_K8S}\nrequire sigs.k8s.io/controller-runtime v0.21.0
replace k8s.io/client-go => k8s.io/client-go v0.33.4\n`,
    ),
    'lib.go': LIBRARY,
    Makefile:
      'CONTROLLER_GEN_VERSION = v0.18.0\ngenerate:\n\techo controller-gen $(CONTROLLER_GEN_VERSION) > made\n',
    'hub.go': 'package lib\n\nimport _ "sigs.k8s.io/controller-runtime/pkg/conversion"\n',
  });
  await upgrade(dir);
  const modules = go(dir, 'list', '-m', 'k8s.io/client-go', 'sigs.k8s.io/controller-runtime');
  expect(modules).toContain(`=> k8s.io/client-go ${clientGo}\n`);
  expect(modules).toContain(`controller-runtime ${controllerRuntime}`);
  expect(read(dir, 'made')).toBe(`controller-gen ${controllerTools}\n`);
});

it('takes along a lockstep module that an old go.mod does not list', async () => {
  const dir = repository({
    'go.mod': `module project/lib\n\ngo 1.15\n
require k8s.io/apimachinery v0.19.12
require project/dependency v0.0.0
replace project/dependency => ./third_party/dependency\n`,
    'lib.go': 'package lib\n\nimport _ "project/dependency"\n',
    'third_party/dependency/go.mod':
      'module project/dependency\n\nrequire k8s.io/client-go v0.19.12\n',
    'third_party/dependency/a.go':
      'package dependency\n\nimport _ "k8s.io/client-go/util/homedir"\n',
  });
  await upgrade(dir, '1.20');
  expect(go(dir, 'list', '-m', 'k8s.io/client-go')).toMatch(' v0.20.');
});

it('settles and builds the other modules when one fails', async () => {
  const missing = 'require project/gone v0.0.0\n\nreplace project/gone => ./gone\n';
  const dir = repository({
    'a/go.mod': goMod('project/a', REQUIRE_K8S + missing),
    'a/a.go': 'package a\n\nimport _ "project/gone"\n',
    'b/go.mod': goMod('project/b', REQUIRE_K8S),
    'b/lib.go': LIBRARY,
  });
  const { commands } = await carryOut(await clientGoStep(dir), { dir, catalog });
  expect(commands.filter(({ ok }) => !ok)).toMatchObject([
    { command: expect.stringMatching('in a') },
  ]);
  expect(commands.at(-1)).toMatchObject({ part: 'verify', command: expect.stringMatching('in b') });
});

it('finishes a module whose pins alone were moved', async () => {
  const dir = repository({ 'go.mod': goMod('project/lib', REQUIRE_K8S), 'lib.go': LIBRARY });
  go(dir, 'mod', 'tidy');
  await applyMoves(dir, (await clientGoStep(dir)).moves);
  await upgrade(dir);
  expect(read(dir, 'go.sum')).toContain(`k8s.io/client-go ${clientGo} `);
  expect((await planUpgrade(dir, { to: '1.34', catalog })).steps).toEqual([]);
});

it.each(['broken.go', 'broken_test.go'])('reports errors in %s until it is fixed', async (file) => {
  const source = 'package lib\n\nimport "k8s.io/client-go/util/homedir"\n\nvar _ = homedir.Gone\n';
  const dir = repository({
    'go.mod': goMod('project/lib', REQUIRE_K8S),
    'lib.go': LIBRARY,
    [file]: source,
  });
  const step = await clientGoStep(dir);
  expect((await carryOut(step, { dir, catalog })).commands.at(-1)).toMatchObject({
    part: 'verify',
    ok: false,
    output: expect.stringContaining(`${file}:5:17: undefined: homedir.Gone`),
  });
  writeFiles(dir, { [file]: source.replace('Gone', 'HomeDir') });
  const { commands } = await verifyStep(step, { dir, catalog });
  expect(commands.map(({ ok }) => ok)).toEqual([true, true]);
});

describe('a Go toolchain that is too old', () => {
  const env = { GOTOOLCHAIN: 'local' };

  it('is named before go changes anything, when the catalog knows', async () => {
    const dir = repository({ 'go.mod': goMod('project/lib', REQUIRE_K8S) });
    const future = structuredClone(catalog);
    future.releases['1.34'].go = '1.99.0';
    const step = { ...(await clientGoStep(dir)), env };
    expect((await carryOut(step, { dir, catalog: future })).commands).toMatchObject([
      { ok: false, remedy: expect.stringContaining('too old: this needs Go 1.99.0') },
    ]);
  });

  it('is named when go itself finds out', async () => {
    const dir = repository({ 'go.mod': `module project/lib\n\ngo 1.99.0\n\n${REQUIRE_K8S}` });
    const step = { ...(await clientGoStep(dir)), env };
    const { commands } = await carryOut(step, { dir, catalog });
    expect(commands.at(-1).remedy).toContain('too old: this needs Go 1.99.0');
  });
});

it("builds a promotion's module again after a person's push, wherever that module is", async () => {
  const dir = repository({
    'operator/go.mod': goMod('project/operator'),
    'operator/api/v1beta1/types.go': 'package v1beta1\n',
    'operator/api/v1/types.go': 'package v1\n\nvar Broken int = "text"\n',
  });
  const promotion = { groups: ['fleet'], from: 'v1beta1', to: 'v1', aliases: {}, generate: true };
  const { steps } = await planPromotion(dir, promotion, { migrate: false });
  expect((await verifyStep(steps[0], { dir, catalog })).commands).toMatchObject([
    { ok: false, output: expect.stringContaining('api/v1/types.go:3') },
  ]);
});
