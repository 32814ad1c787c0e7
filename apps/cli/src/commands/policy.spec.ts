import { delimiter } from 'node:path';
import { folder, read, refit, repository } from '@refit/testbed';

const PROVIDERS = JSON.stringify({
  eks: { stable: ['1.12', '1.13', '1.14', '1.15'] },
  gke: { stable: ['1.14', '1.15'], preview: ['1.16'] },
  aks: { stable: ['1.14', '1.15', '1.16'], preview: ['1.17'] },
});

test('prints the table, the verdict and who holds it back, outside any repository', async () => {
  const cwd = folder({ 'p.json': PROVIDERS });
  const { stdout, exitCode } = await refit(['policy', '--providers', 'p.json'], { cwd });
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^GKE +- +- +GA +GA +Rapid +- +p\.json$/m);
  expect(stdout).toMatch(/^Be on 1\.15: .* 1\.16 is not generally available on GKE and EKS\.$/m);
});

test('takes its settings from refit.yaml, below the flags', async () => {
  const dir = folder({ 'p.json': PROVIDERS, 'refit.yaml': 'policy: {rule: all, files: [p.json]}' });
  const configured = await refit(['policy', dir, '--json']);
  const overridden = await refit(['policy', dir, '--json', '--rule', 'majority']);
  expect(JSON.parse(configured.stdout).target).toBe('1.14');
  expect(JSON.parse(overridden.stdout).target).toBe('1.15');
});

test("counts the days until each provider drops the repository's version", async () => {
  const cwd = repository({
    'main.tf': 'resource "aws_eks_cluster" "a" {\n  version = "1.30"\n}\n',
  });
  const { stdout } = await refit(['policy', '--date', '2025-06-10'], { cwd });
  expect(stdout).toContain('The repository is on 1.30, so an upgrade is due.');
  expect(stdout).toContain('EKS drops 1.30 on 2025-07-23, in 43 days');
});

test('exits 1 when no version suits all providers', async () => {
  const cwd = folder({ 'p.json': '{"gke": {"stable": ["1.30"]}, "eks": {"stable": ["1.25"]}}' });
  const { stdout, exitCode } = await refit(['policy', '--providers', 'p.json', '--json'], { cwd });
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    target: null,
    sentence: expect.stringMatching(/^No version suits/),
  });
});

test('exits 2 for a file that is not there', async () => {
  const { stderr, exitCode } = await refit(['policy', '--providers', 'gone.json'], {
    cwd: folder(),
  });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('gone.json cannot be read')]);
});

describe("with the providers' command lines", () => {
  function runWithStandIns(env) {
    const cwd = folder({
      az: `#!/bin/sh\necho "$@" > az.args\necho '{"values": [{"version": "1.20"}, {"version": "1.21", "isPreview": true}]}'`,
      aws: '#!/bin/sh\necho "The token of account 123456 has expired" >&2\nexit 253',
      'gke.yaml': 'validMasterVersions: [1.20.8-gke.900]',
    });
    const args = [
      '--region',
      'aks=westeurope',
      '--region',
      'eks=eu-west-1',
      '--providers',
      'gke.yaml',
    ];
    const PATH = cwd + delimiter + process.env.PATH;
    return [cwd, refit(['policy', ...args, '--json'], { cwd, env: { PATH, ...env } })];
  }

  test('asks for the region, and says when the catalog stands in for one that fails', async () => {
    const [cwd, running] = runWithStandIns({ REFIT_OFFLINE: '' });
    const { stdout } = await running;
    const { table, ceilings, notes } = JSON.parse(stdout);
    expect(read(cwd, 'az.args')).toBe('aks get-versions --location=westeurope --output=json\n');
    expect(ceilings).toMatchObject({ gke: '1.20', aks: '1.20' });
    expect(table.map((row) => row.at(-1))).toEqual([
      'Source',
      'gke.yaml',
      expect.stringMatching(/^catalog of .* old$/),
      'az in westeurope',
    ]);
    expect(notes[0]).toMatch(/^`aws eks .*` failed \(253\), so the catalog answers for EKS\.$/);
    expect(stdout).not.toContain('123456');
  });

  test('runs none under REFIT_OFFLINE', async () => {
    const [cwd, running] = runWithStandIns();
    expect((await running).stdout).toContain('was not run, since REFIT_OFFLINE is set');
    expect(() => read(cwd, 'az.args')).toThrow('ENOENT');
  });
});
