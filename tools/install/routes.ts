// Installs the last commit by each documented route, and uses it away from the checkout.
// It downloads every dependency several times, so CI leaves it out.
// Usage: npx tsx tools/install/routes.ts [clone] [tarball] [git] [action]
import assert from 'node:assert/strict';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  commitFiles,
  folder,
  git,
  isolate,
  read,
  removeFolders,
  repository,
  ROOT,
} from '@refit/testbed';
import { execa } from 'execa';
import { parse } from 'yaml';

interface ActionStep {
  run: string;
  env?: Record<string, string>;
  'working-directory'?: string;
}

const QUIET = ['--no-audit', '--no-fund', '--loglevel=error'];

function kindConfig(version: string): string {
  return `kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\nnodes:\n  - image: kindest/node:v${version}\n`;
}

/** The HCL file makes Refit load the parsers that are not part of its bundle. */
const PROJECT = {
  'refit.yaml': 'gate: { approvals: 0 }\n',
  'kind.yaml': kindConfig('1.30.0'),
  'main.tf': 'resource "aws_eks_cluster" "main" {\n  version = "1.30"\n}\n',
};

function cloneRefit(): string {
  const dir = folder();
  git(dir, 'clone', '--quiet', ROOT, '.');
  return dir;
}

async function installGlobally(tarball: string): Promise<string> {
  const prefix = folder();
  await execa('npm', ['install', '--global', '--prefix', prefix, ...QUIET, tarball], {
    cwd: prefix,
  });
  return join(prefix, 'bin/refit');
}

async function pack(cwd: string, ...spec: string[]): Promise<string> {
  const { stdout } = await execa('npm', ['pack', '--silent', ...spec], { cwd });
  return join(cwd, stdout);
}

async function upgradeWith(refit: string): Promise<void> {
  const project = repository(PROJECT);
  await execa(refit, ['upgrade', '--to', '1.31', '--forge', 'local', '--poll', '1s'], {
    cwd: project,
    timeout: 300_000,
  });
  assert.match(git(project, 'show', 'main:main.tf'), /version = "1\.31"/);
  assert.match(git(project, 'show', 'main:kind.yaml'), /kindest\/node:v1\.31\./);
}

async function fromClone(): Promise<void> {
  const clone = cloneRefit();
  await execa('npm', ['ci', ...QUIET], { cwd: clone });
  await upgradeWith(join(clone, 'bin/refit.js'));
}

async function fromTarball(): Promise<void> {
  const clone = cloneRefit();
  await execa('npm', ['ci', ...QUIET], { cwd: clone });
  const tarball = join(folder(), 'refit.tgz');
  renameSync(await pack(clone), tarball);
  rmSync(clone, { recursive: true });
  await upgradeWith(await installGlobally(tarball));
}

async function fromGit(): Promise<void> {
  const tarball = await pack(folder(), `git+${pathToFileURL(cloneRefit()).href}`);
  await upgradeWith(await installGlobally(tarball));
}

/** Runs the steps of action.yml as a runner would, on pins that agree and then on drift. */
async function asAction(): Promise<void> {
  const action = cloneRefit();
  const workspace = repository(PROJECT);
  const [build, check] = (parse(read(action, 'action.yml')) as { runs: { steps: ActionStep[] } })
    .runs.steps;
  assert(build && check);

  function expand(text: string): string {
    return text.replace('${{ github.action_path }}', action).replace('${{ inputs.path }}', '.');
  }
  async function exitCodeOf(step: ActionStep): Promise<number | undefined> {
    const variables = Object.entries(step.env ?? {}).map(([name, text]) => [name, expand(text)]);
    const { exitCode } = await execa('bash', ['-eo', 'pipefail', '-c', step.run], {
      cwd: expand(step['working-directory'] ?? workspace),
      env: { GITHUB_ACTION_PATH: action, ...Object.fromEntries(variables) },
      stderr: 'inherit',
      reject: false,
    });
    return exitCode;
  }

  assert.equal(await exitCodeOf(build), 0);
  assert.equal(await exitCodeOf(check), 0);
  commitFiles(workspace, { 'kind.yaml': kindConfig('1.27.3') });
  assert.equal(await exitCodeOf(check), 1);
}

const ROUTES = new Map([
  ['clone', fromClone],
  ['tarball', fromTarball],
  ['git', fromGit],
  ['action', asAction],
]);

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : ROUTES.keys()) {
  const route = ROUTES.get(name);
  assert(route, `The routes are ${[...ROUTES.keys()].join(', ')}.`);
  isolate();
  const start = performance.now();
  await route().finally(removeFolders);
  console.log(`${name}: works, ${Math.round((performance.now() - start) / 1000)} s`);
}
