import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { folder, read, repository, until, writeFiles } from '@refit/testbed';
import { execaSync } from 'execa';
import { runCommand, runTwice } from '.';

function run(command, options = {}) {
  const defaults = { cwd: folder(), part: 'run', env: {}, secrets: [], timeoutMs: 60_000 };
  return runCommand(command, { ...defaults, ...options });
}

function isRunning(pid) {
  return /^[^Z]/.test(execaSync('ps', ['-o', 'stat=', '-p', pid.trim()], { reject: false }).stdout);
}

beforeAll(() => {
  Object.assign(process.env, {
    GITEA_TOKEN: 'forge-token-value',
    FORGE_TOKEN_COPY: 'forge-token-value',
    DEPLOY_KEY: 'deploy-key-value',
    UNLISTED: 'private',
    GOPRIVATE: 'example.com',
    GOPROXY: 'https://me:proxy-password@proxy.example.com',
  });
});

it('gives both streams in order, /dev/stderr included, and the exit status', async () => {
  expect(await run('echo one; echo two > /dev/stderr; echo three; exit 3')).toEqual({
    part: 'run',
    command: 'echo one; echo two > /dev/stderr; echo three; exit 3',
    ok: false,
    output: 'one\ntwo\nthree\nExit status 3.\n',
  });
});

it('stops a script at its first failure, in a pipeline too', async () => {
  expect((await run('false | cat\necho reached')).output).toBe('Exit status 1.\n');
});

it('keeps an array away from the shell', async () => {
  expect((await run(['echo', '$(id); `id`'])).output).toBe('$(id); `id`\n');
});

it('keeps the end of a long output, and logs all of it', async () => {
  let logged = '';
  const { output } = await run('seq 100000', { log: (text) => (logged += text) });
  expect(output.length).toBe(8000);
  expect(output).toMatch(/\n100000\n$/);
  expect(logged.split('\n')).toHaveLength(100_002);
});

describe('the environment', () => {
  it("holds allowed variables, the step's own and its masked secrets", async () => {
    const options = { env: { REFIT_TO: '1.30' }, secrets: ['DEPLOY_KEY'] };
    const { output } = await run('env', options);
    expect(output.split('\n')).toEqual(
      expect.arrayContaining([
        'REFIT_TO=1.30',
        'DEPLOY_KEY=***',
        'GOPRIVATE=example.com',
        'GOPROXY=https://me:***@proxy.example.com',
      ]),
    );
    expect(output).not.toMatch(/UNLISTED|GITEA_TOKEN/);
  });

  it.each([
    ['GITEA_TOKEN', "one of Refit's own tokens"],
    ['FORGE_TOKEN_COPY', "one of Refit's own tokens"],
    ['NEVER_SET', "Set it in Refit's environment"],
  ])('refuses to start with the secret %s', async (name, remedy) => {
    const result = await run('echo started', { secrets: [name] });
    expect(result).toMatchObject({ ok: false, output: 'Not started.\n' });
    expect(result.remedy).toContain(remedy);
  });
});

describe('failures that retrying cannot cure', () => {
  const cwd = folder({
    Makefile: 'direct:\n\tno-such-tool\nshell:\n\tcd . && no-such-tool\n',
    script: '#!/usr/bin/env no-such-tool\n',
  });

  it.each([
    ['no-such-tool'],
    [['no-such-tool', 'x']],
    ['make direct'],
    ['make shell'],
    ['./script'],
  ])('names the program that %j misses', async (command) => {
    expect((await run(command, { cwd })).remedy).toMatch(/^no-such-tool is not on PATH/);
  });

  it('recognises a Docker daemon that is not running', async () => {
    const { remedy } = await run('echo "Cannot connect to the Docker daemon at unix:///x"; exit 1');
    expect(remedy).toMatch('needs a Docker daemon');
  });

  it('sees none in an ordinary failure', async () => {
    expect(await run('cat missing.txt')).not.toHaveProperty('remedy');
    expect(await run('echo "Error: release: not found"; exit 1')).not.toHaveProperty('remedy');
  });
});

describe('the process group', () => {
  it('gets SIGINT on abort, is waited for, and ends whole', async () => {
    const cwd = folder();
    const controller = new AbortController();
    const script = 'trap "sleep 0.2; echo saved; exit 1" INT; sleep 600 & echo $! > pid; wait';
    const running = run(script, { cwd, signal: controller.signal });
    const pid = await until('the command', () => read(cwd, 'pid'));
    controller.abort();
    expect(await running).toMatchObject({ ok: false, output: 'saved\nInterrupted.\n' });
    expect(isRunning(pid)).toBe(false);
  });

  it('is stopped at the time limit', async () => {
    expect((await run('sleep 600', { timeoutMs: 100 })).output).toBe('Timed out after 100ms.\n');
  });

  it('keeps a server running until it is told to end', async () => {
    let end;
    const { output } = await run('sleep 600 & echo $!', { keepRunning: (given) => (end = given) });
    expect(isRunning(output)).toBe(true);
    await end();
    expect(isRunning(output)).toBe(false);
  });
});

describe('runTwice', () => {
  it('names the files that differ between runs, but not ignored ones', async () => {
    const dir = repository({ '.gitignore': '*.log\n' });
    const { unstable } = await runTwice(dir, async () => {
      writeFiles(dir, { 'steady.md': 'same' });
      for (const file of ['growing.md', 'build.log']) appendFileSync(join(dir, file), 'more');
      return [await run('true')];
    });
    expect(unstable).toEqual(['growing.md']);
  });

  it('does not repeat a run that failed', async () => {
    const cwd = folder();
    const script = 'test -e once && touch twice; touch once; false';
    const { commands } = await runTwice(cwd, async () => [await run(script, { cwd })]);
    expect(commands).toMatchObject([{ ok: false }]);
    expect(existsSync(join(cwd, 'twice'))).toBe(false);
  });
});
