import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { folder, read, writeFiles } from '@refit/testbed';
import fc from 'fast-check';
import { plan, upgrade } from './fixtures/upgrade';
import { applyMoves } from './index';

const RUNS = { seed: 20, numRuns: 40 };

/** Lines of an `.env` or YAML file, with `@` where a pin goes. */
const FORMATS = {
  'a.env': ['K8S_VERSION=@', 'KUBECTL_VERSION=@', 'GO_VERSION=1.21', '# é 🚢 since 1.21', ''],
  'a.yaml': ['k8s: @', 'kubectl: @', 'go: "1.21"', '# é 🚢 since 1.21', ''],
  'a.toml': ['k8s = @', 'kubectl = @', 'go = "1.21"', '# é 🚢 since 1.21', ''],
  Dockerfile: ['ENV K8S_VERSION=@', 'ARG KUBECTL_VERSION=@', 'FROM golang:1.21', '# é 🚢', ''],
};

const savedFile = fc.constantFrom(...Object.keys(FORMATS)).chain((path) =>
  fc.record({
    path: fc.constant(path),
    lines: fc.shuffledSubarray(FORMATS[path], { minLength: 4 }),
    quote: fc.constantFrom('"', "'"),
    prefix: fc.constantFrom('', 'v'),
    end: fc.constantFrom('\n', '\r\n'),
    mark: fc.constantFrom('', '\uFEFF'),
  }),
);

function save({ lines, quote, prefix, end, mark }, version) {
  return mark + lines.join(end).replaceAll('@', quote + prefix + version + quote);
}

test('however a file is saved, only the bytes of its pins change', async () => {
  const property = fc.asyncProperty(savedFile, async (file) => {
    const { files } = await upgrade(folder({ [file.path]: save(file, '1.28') }), '1.32');
    expect(files[file.path]).toBe(save(file, '1.32'));
  });
  await fc.assert(property, RUNS);
});

test('applying twice, or in parts, equals applying once', async () => {
  const minor = fc.integer({ min: 24, max: 33 });
  const repositories = fc.tuple(
    fc.uniqueArray(minor, { maxLength: 4 }),
    minor,
    minor,
    fc.boolean(),
  );
  const property = fc.asyncProperty(
    repositories,
    fc.nat(),
    async ([list, single, to, ascends], cut) => {
      const items = list.sort((a, b) => (ascends ? a - b : b - a)).map((item) => `v1.${item}.1`);
      const start = {
        'ci.yml': `k8s: [${items.join(', ')}]\n`,
        'a.env': `KUBECTL_VERSION=1.${single}.1\n`,
      };
      const { files, moves } = await upgrade(folder(start), `1.${to}`);

      const dir = folder(start);
      await applyMoves(dir, moves.slice(cut % (moves.length + 1)));
      expect((await applyMoves(dir, moves)).left).toEqual([]);
      expect(await applyMoves(dir, moves)).toEqual({ moved: [], left: [] });
      expect((await upgrade(dir, `1.${to}`)).files).toEqual(files);
    },
  );
  await fc.assert(property, RUNS);
});

test('a pin is found again after lines, spacing and its patch have changed', async () => {
  const dir = folder({ Makefile: 'K8S_VERSION = 1.29.1\nKUBECTL_VERSION = 1.29\n' });
  const moves = JSON.parse(JSON.stringify((await plan(dir, '1.31')).moves));
  writeFiles(dir, { Makefile: 'GO = 1.29.1\nK8S_VERSION   = 1.29.4\n' });
  const { left } = await applyMoves(dir, moves);
  expect(read(dir, 'Makefile')).toBe(`GO = 1.29.1\nK8S_VERSION   = ${moves[0].to}\n`);
  expect(left).toMatchObject([
    { path: 'Makefile', line: 2, reason: expect.stringContaining('by hand') },
  ]);
});

test('when one file cannot be written, none changes', async () => {
  // The name leaves no room for the ending of a temporary file.
  const files = { 'a.env': 'K8S_VERSION=1.29\n', [`${'z'.repeat(250)}.env`]: 'K8S_VERSION=1.29\n' };
  const dir = folder(files);
  await expect(applyMoves(dir, (await plan(dir, '1.31')).moves)).rejects.toThrow(
    'no file was changed',
  );
  expect(read(dir, 'a.env')).toBe(files['a.env']);
});

test('an HCL edit that would change more than a value is refused', async () => {
  const dir = folder({ 'a.tfvars': 'cluster_version = "1.29"\n' });
  const [move] = (await plan(dir, '1.31')).moves;
  const { left } = await applyMoves(dir, [{ ...move, to: '1.31"\nname = "a' }]);
  expect(left).toHaveLength(1);
  expect(read(dir, 'a.tfvars')).toBe('cluster_version = "1.29"\n');
});

test.each([
  ['a.yaml', 'does not parse', () => 'k8s: "1.29"\nb: [\n'],
  ['a.tf', 'does not parse', () => 'cluster_version = "1.29"\nmodule "a" {{\n'],
  ['a.toml', 'does not parse', () => 'k8s = "1.29"\n[[\n'],
  ['latin.env', 'not UTF-8', () => Buffer.from('# caf\xe9\nK8S_VERSION=1.29\n', 'latin1')],
  ['wide.env', 'not UTF-8', () => Buffer.from('\uFEFFK8S_VERSION=1.29\n', 'utf16le')],
  ['program', 'not UTF-8', () => Buffer.from('\0\x01K8S_VERSION=1.29\n')],
  ['huge.env', 'over 4 MB', () => Buffer.alloc(100 * 2 ** 20, 'K8S_VERSION=1.29 ')],
  ['long.env', 'over 4000 characters', () => `K8S_VERSION=1.29 #${'x'.repeat(5000)}`],
  ['many.env', 'over 2000 versions', () => 'K8S_VERSION=1.29\n'.repeat(3000)],
  [
    'deep.toml',
    'nested too deeply',
    () => `k8s = ${'[\n'.repeat(30_000)}"1.29"${'\n]'.repeat(30_000)}`,
  ],
])('%s stays intact, with a note that says "%s"', async (path, note, make) => {
  const content = Buffer.from(make());
  const dir = folder({ [path]: content, 'good.env': 'K8S_VERSION=1.29\n' });
  const { moves, unsure } = await plan(dir, '1.31');
  await applyMoves(dir, moves);
  expect(read(dir, 'good.env')).toBe('K8S_VERSION=1.31\n');
  expect(readFileSync(join(dir, path)).equals(content)).toBe(true);
  expect(unsure).toMatchObject([{ path, reason: expect.stringContaining(note) }]);
});

test('a link out of the repository is neither read nor written', async () => {
  const outside = folder({ 'a.env': 'K8S_VERSION=1.29\n' });
  const { moves } = await plan(outside, '1.31');
  const dir = folder();
  symlinkSync(join(outside, 'a.env'), join(dir, 'a.env'));
  expect(await plan(dir, '1.31')).toMatchObject({ moves: [], unsure: [{ path: 'a.env' }] });
  expect((await applyMoves(dir, moves)).left).toHaveLength(1);
  expect(read(outside, 'a.env')).toBe('K8S_VERSION=1.29\n');
});

test('a file whose lines end in CR alone is left, with a note', async () => {
  const { moves, unsure } = await plan(folder({ 'a.env': '# Pins\rK8S_VERSION=1.29' }), '1.31');
  expect(moves).toEqual([]);
  expect(unsure).toMatchObject([{ path: 'a.env', reason: expect.stringContaining('CR alone') }]);
});
