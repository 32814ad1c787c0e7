import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { folder, read, repository, ROOT, writeFiles } from '@refit/testbed';
import { execa } from 'execa';

const manifest = JSON.parse(read(ROOT, 'package.json'));
let unpacked;

// npm 10 runs `prepare` even under --ignore-scripts, which would rebuild dist under the other tests.
beforeAll(async () => {
  const copy = folder();
  for (const name of [...manifest.files, 'LICENSE', '.gitignore', 'tools/setup']) {
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  }
  writeFiles(copy, { 'package.json': JSON.stringify({ ...manifest, scripts: {} }) });
  const { stdout: tarball } = await execa('npm', ['pack', '--silent'], { cwd: copy });

  const prefix = folder();
  await execa('tar', ['-xzf', join(copy, tarball)], { cwd: prefix });
  unpacked = join(prefix, 'package');
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(prefix, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), link);
  }
});

test('the tarball holds the command, the workflows and the schema, and no source', () => {
  const needed = [manifest.bin.refit, 'dist/workflow-bundle.js', 'refit.schema.json', 'LICENSE'];
  expect(needed.filter((path) => !existsSync(join(unpacked, path)))).toEqual([]);
  expect(readdirSync(unpacked, { recursive: true }).filter((path) => /\.ts$/.test(path))).toEqual(
    [],
  );
});

test('its command runs with only the declared dependencies', async () => {
  const refit = join(unpacked, manifest.bin.refit);
  const cwd = repository({
    'main.tf': 'resource "aws_eks_cluster" "a" {\n  version = "1.30"\n}\n',
  });
  const options = { cwd, env: process.env };

  expect((await execa(refit, ['--version'], options)).stdout).toBe(manifest.version);
  await execa(refit, ['apply', '--to', '1.31', '--pins-only'], options);
  expect(read(cwd, 'main.tf')).toContain('version = "1.31"');
});
