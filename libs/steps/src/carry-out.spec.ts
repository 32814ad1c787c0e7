import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { bundledCatalog as catalog } from '@refit/catalog';
import { planUpgrade } from '@refit/plan';
import { commitFiles, folder, git, read, repository, until, writeFiles } from '@refit/testbed';
import { act, carryOut, isDue, isReady, verifyStep } from '.';

/** A repository with the step `work`, whose commands get a folder outside the tree as `$OUT`. */
async function given(settings, files = {}) {
  const out = folder();
  const work = { retries: 0, env: { OUT: out }, ...settings };
  const dir = repository({
    'refit.yaml': JSON.stringify({ steps: { work } }),
    Dockerfile: 'FROM alpine\nENV KUBECTL_VERSION=1.29.3\n',
    ...files,
  });
  const { steps } = await planUpgrade(dir, { to: '1.30', catalog });
  return { dir, out, step: steps.find(({ id }) => id === 'work'), context: { dir, catalog } };
}

function summary({ commands }) {
  return commands.map(({ part, ok }) => `${part} ${ok ? 'passed' : 'failed'}`);
}

describe('carryOut', () => {
  it('moves pins before run, and gives commands the versions', async () => {
    const { dir, step, context } = await given({
      paths: 'Dockerfile',
      run: 'echo "$REFIT_STEP $REFIT_FROM $REFIT_TO $REFIT_TO_PATCH $(tail -1 Dockerfile)" > made',
    });
    const outcome = await carryOut(step, context);
    const { patch } = catalog.releases['1.30'];
    expect(read(dir, 'made')).toBe(`work 1.29 1.30 ${patch} ENV KUBECTL_VERSION=${patch}\n`);
    expect(outcome).toMatchObject({ moved: [{ path: 'Dockerfile' }], unstable: [] });
  });

  it('names what a generator writes differently the second time', async () => {
    const { step, context } = await given({ run: 'echo a > steady; echo $$ > shaky' });
    expect((await carryOut(step, context)).unstable).toEqual(['shaky']);
  });

  it('leaves in the tree only what run wrote', async () => {
    const { dir, step, context } = await given(
      {
        setup: 'echo credentials > kubeconfig; rm generated',
        run: 'echo new > generated',
        verify: 'echo spoilt > generated; rm kept; mkdir out; touch out/coverage',
        teardown: 'touch teardown.log',
      },
      { generated: 'old\n', kept: 'kept\n' },
    );
    await carryOut(step, context);
    expect(git(dir, 'status', '--porcelain')).toBe(' M generated');
    expect(read(dir, 'generated')).toBe('new\n');
  });

  it("puts nothing back in a person's own tree", async () => {
    const { dir, step, context } = await given({ verify: 'touch edited-meanwhile' });
    await carryOut(step, { ...context, shared: true });
    expect(existsSync(join(dir, 'edited-meanwhile'))).toBe(true);
  });

  it('keeps a server from setup running, hands on its variables, and ends it', async () => {
    const { out, step, context } = await given({
      setup: `(trap 'touch "$OUT/ended"; exit' TERM; sleep 600 & wait) &
        echo "SERVER=$!" >> "$REFIT_ENV"`,
      run: 'kill -0 "$SERVER"',
      teardown: 'kill -0 "$SERVER"',
    });
    const outcome = await carryOut(step, context);
    expect(summary(outcome)).toEqual(['setup passed', 'run passed', 'teardown passed']);
    expect(existsSync(join(out, 'ended'))).toBe(true);
  });

  it.each([
    ['setup', ['setup failed']],
    ['run', ['setup passed', 'run failed']],
    ['verify', ['setup passed', 'run passed', 'verify failed']],
  ])('stops when %s fails, and runs all of teardown', async (part, before) => {
    const parts = { setup: 'true', run: 'true', verify: 'true', teardown: ['false', 'true'] };
    const { step, context } = await given({ ...parts, [part]: ['false', 'true'] });
    const outcome = await carryOut(step, context);
    expect(summary(outcome)).toEqual([...before, 'teardown failed', 'teardown passed']);
  });

  it('tears down when it is cancelled', async () => {
    const { out, step, context } = await given({
      run: 'touch "$OUT/started"; sleep 600',
      teardown: 'touch "$OUT/down"',
    });
    const controller = new AbortController();
    const running = carryOut(step, { ...context, signal: controller.signal });
    await until('run', () => existsSync(join(out, 'started')));
    controller.abort(new Error('Cancelled'));
    await expect(running).rejects.toThrow('Cancelled');
    expect(existsSync(join(out, 'down'))).toBe(true);
  });

  it('tries a failed command again', async () => {
    const verify = 'echo >> "$OUT/tries"; test "$(wc -l < "$OUT/tries")" -eq 2';
    const { step, context } = await given({ verify, retries: 1 });
    expect(summary(await carryOut(step, context))).toEqual(['verify passed']);
  });

  it('does not retry for a missing program', async () => {
    const { out, step, context } = await given({
      run: 'echo try >> "$OUT/tries"; no-such-generator',
      retries: 3,
    });
    const { commands } = await carryOut(step, context);
    expect(commands[0].remedy).toMatch('no-such-generator is not on PATH');
    expect(read(out, 'tries')).toBe('try\n');
  });
});

it('verifyStep checks again without editing or generating', async () => {
  const { dir, step, context } = await given({ paths: '**', run: 'touch made', verify: 'true' });
  expect(summary(await verifyStep(step, context))).toEqual(['verify passed']);
  expect(git(dir, 'status', '--porcelain')).toBe('');
});

it('act runs after once, whatever the retries, and stops at a failure', async () => {
  const after = ['echo once >> "$OUT/log"; false', 'echo never >> "$OUT/log"'];
  const { out, step, context } = await given({ after, retries: 3 });
  expect(summary(await act(step, context))).toEqual(['after failed']);
  expect(read(out, 'log')).toBe('once\n');
});

it('isReady runs the command that the step waits for', async () => {
  const { out, step, context } = await given({ wait: { command: 'test -e "$OUT/released"' } });
  expect(await isReady(step, context)).toMatchObject({ part: 'wait', ok: false });
  writeFiles(out, { released: '' });
  expect(await isReady(step, context)).toMatchObject({ ok: true });
});

describe('isDue', () => {
  const goMod = 'module m\n\nrequire (\n\tgoogle.golang.org/grpc v1.60.0\n\tother.io/x v1.0.0\n)\n';

  it.each([
    ['a watched file', { 'proto/v1/a.proto': '' }, true],
    ['another file', { 'docs/a.md': '' }, false],
    ['a watched module', { 'sdk/go.mod': goMod.replace('1.60', '1.61') }, true],
    ['another module', { 'sdk/go.mod': goMod.replace('v1.0.0', 'v1.1.0') }, false],
    ["only the module's comment", { 'sdk/go.mod': goMod.replace('60.0', '$& // indirect') }, false],
  ])('after a change to %s', async (_, change, due) => {
    const when = { files: 'proto', modules: 'google.golang.org/grpc' };
    const { dir, step } = await given({ when, run: 'true' }, { 'sdk/go.mod': goMod });
    const start = git(dir, 'rev-parse', 'HEAD');
    commitFiles(dir, change);
    expect(await isDue(step, { dir, start })).toBe(due);
  });
});
