import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { commitFiles, folder, git, read, refit, repository, ROOT, until } from '@refit/testbed';

const PINS = {
  Dockerfile: 'FROM alpine\nENV KUBECTL_VERSION=1.29.3\n',
  'main.tf': 'resource "aws_eks_cluster" "main" {\n  version = "1.29"\n}\n',
};

function given(steps) {
  return repository({ ...PINS, 'refit.yaml': JSON.stringify({ steps }) });
}

function changes(dir) {
  return git(dir, 'status', '--porcelain').match(/\S+$/gm) ?? [];
}

async function states(dir, ...flags) {
  const { stdout, exitCode } = await refit(['apply', dir, '--to', '1.30', '--json', ...flags]);
  const steps = JSON.parse(stdout).steps.map(({ id, state }) => [id, state]);
  return { exitCode, ...Object.fromEntries(steps) };
}

it('upgrades the example operator, and changes nothing the second time', async () => {
  const dir = repository();
  cpSync(join(ROOT, 'examples/operator'), dir, { recursive: true });
  commitFiles(dir, {});
  expect(await refit(['apply', '--to', '1.34'], { cwd: dir })).toMatchObject({ exitCode: 0 });
  expect(read(dir, 'docs/api.md')).toContain('/v1.34/#objectmeta');
  expect(read(dir, 'go.sum')).toContain('k8s.io/client-go v0.34.');
  expect(git(dir, 'grep', '-lE', '[01]\\.33', '--', ':!go.sum')).toBe('CHANGELOG.md');
  commitFiles(dir, {});
  expect(await refit(['apply', '--to', '1.34'], { cwd: dir })).toMatchObject({ exitCode: 0 });
  expect(changes(dir)).toEqual([]);
});

it('never runs after or an action, and says so', async () => {
  const dir = given({ cluster: { terraform: '.', after: 'touch acted', manual: 'Look at it.' } });
  const { stdout, exitCode } = await refit(['apply', dir, '--to', '1.32']);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/Not run.*terraform apply in \.\n.*Not run.*touch acted\n.*Look at it/);
  expect(changes(dir)).toEqual(['Dockerfile', 'main.tf']);
  expect(read(dir, 'main.tf')).toContain('"1.32"');
});

it('goes on past a failure, but not to the steps that need it', async () => {
  const dir = given({
    terraform: { verify: 'false', retries: 0 },
    later: { needs: 'terraform', run: 'touch later' },
  });
  expect(await states(dir)).toEqual({
    exitCode: 1,
    terraform: 'failed',
    kubectl: 'done',
    later: 'waiting',
  });
  expect(changes(dir)).toEqual(['Dockerfile', 'main.tf']);
});

it('keeps to when and wait', async () => {
  const dir = given({
    image: { needs: 'kubectl', when: { files: 'Dockerfile' }, run: 'touch image' },
    sdk: { when: { modules: 'google.golang.org/grpc' }, run: 'touch sdk' },
    future: { wait: { date: '2999-01-01' }, run: 'touch future' },
  });
  expect(await states(dir)).toMatchObject({ image: 'done', sdk: 'skipped', future: 'waiting' });
  expect(changes(dir)).toEqual(['Dockerfile', 'main.tf', 'image']);
});

it('takes one step with --step, and runs nothing with --pins-only', async () => {
  const dir = given({ kubectl: { run: 'touch ran' } });
  expect(await states(dir, '--step', 'Kubectl', '--pins-only')).toEqual({
    exitCode: 0,
    kubectl: 'done',
  });
  expect(changes(dir)).toEqual(['Dockerfile']);
});

it('converts removed APIs, but not with --pins-only', async () => {
  const role = 'apiVersion: rbac.authorization.k8s.io/v1beta1\nkind: Role\nmetadata:\n  name: a\n';
  const dir = folder({ 'role.yaml': role });
  await refit(['apply', dir, '--to', '1.22', '--pins-only']);
  expect(read(dir, 'role.yaml')).toBe(role);
  await refit(['apply', dir, '--to', '1.22']);
  expect(read(dir, 'role.yaml')).toBe(role.replace('v1beta1', 'v1'));
});

it('refuses an unknown step, with nothing written', async () => {
  const dir = given({});
  const { exitCode, stderr } = await refit(['apply', dir, '--to', '1.30', '--step', 'kubeclt']);
  expect([exitCode, changes(dir)]).toEqual([2, []]);
  expect(stderr).toContain('Did you mean "kubectl"?');
});

it('passes Ctrl-C on to the command, and tears down', async () => {
  const out = folder();
  const dir = given({ slow: { run: `touch ${out}/up; sleep 600`, teardown: `touch ${out}/down` } });
  const running = refit(['apply', dir, '--to', '1.30']);
  await until('the command', () => existsSync(join(out, 'up')));
  running.kill('SIGINT');
  expect(await running).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Interrupted'),
  });
  expect(existsSync(join(out, 'down'))).toBe(true);
});
