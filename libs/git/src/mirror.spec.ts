import { existsSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commitFiles, folder, git, repository, writeFiles } from '@refit/testbed';
import { gitAsUser, remoteTip, withMirror, withWorkTree } from './index';

const AUTHOR = { name: 'Refit', email: 'refit@example.com' };
const MAIN = 'refs/heads/main';

function inMirror(url, use) {
  return withMirror({ url }, async (mirror) => use(mirror, (await mirror.fetch([MAIN])).get(MAIN)));
}

test("a snapshot holds a work tree's changes, byte for byte, and nothing from its .git runs", async () => {
  const origin = repository({ 'a.txt': '1.30\r\n', gone: '', '.gitignore': 'out\n' });
  const witness = join(folder(), 'ran');
  await inMirror(origin, async (mirror, tip) => {
    const tree = await withWorkTree(mirror, tip, ({ dir, snapshot }) => {
      writeFiles(dir, {
        'a.txt': '1.31\r\n',
        '-new; file': '',
        out: '',
        '.git/hooks/pre-push': `#!/bin/sh\ntouch ${witness}\n`,
      });
      git(dir, 'config', 'core.fsmonitor', `touch ${witness}`);
      rmSync(join(dir, 'gone'));
      return snapshot();
    });
    expect(await mirror.changedFiles(tip, tree)).toEqual(['-new; file', 'a.txt', 'gone']);
    await mirror.push('refs/heads/step', await mirror.commit(tree, tip, 'Move', AUTHOR), undefined);
  });
  expect(git(origin, 'cat-file', '-s', 'step:a.txt')).toBe('6');
  expect(existsSync(witness)).toBe(false);
});

test('a push without a lease only creates, and one with a stale lease is refused', async () => {
  const origin = repository({ a: '' });
  await inMirror(origin, async (mirror, tip) => {
    const [first, second] = [
      await mirror.note('first', AUTHOR),
      await mirror.note('second', AUTHOR),
    ];
    await mirror.push('refs/refit/claim', first, undefined);
    await expect(mirror.push('refs/refit/claim', second, undefined)).rejects.toThrow('stale info');
    await expect(mirror.push('refs/refit/claim', second, tip)).rejects.toThrow('stale info');
    expect(git(origin, 'rev-parse', 'refs/refit/claim')).toBe(first);
  });
});

test('a lock that a killed git left fails one fetch, not every fetch', async () => {
  const origin = repository({ a: '' });
  await inMirror(origin, async (mirror) => {
    const tip = commitFiles(origin, { b: '' });
    writeFiles(mirror.dir, { [`${MAIN}.lock`]: '' });
    await expect(mirror.fetch([MAIN])).rejects.toThrow('.lock');
    expect((await mirror.fetch([MAIN])).get(MAIN)).toBe(tip);
  });
});

test('a missing branch needs a person', async () => {
  const fetching = withMirror({ url: repository() }, (mirror) => mirror.fetch(['refs/heads/none']));
  await expect(fetching).rejects.toMatchObject({ remedy: expect.stringContaining('--base') });
});

describe('with settings in the environment', () => {
  function configure(settings) {
    process.env.GIT_CONFIG_COUNT = String(settings.length);
    settings.forEach(([key, value], index) => {
      process.env[`GIT_CONFIG_KEY_${index}`] = key;
      process.env[`GIT_CONFIG_VALUE_${index}`] = value;
    });
  }
  afterEach(() => configure([]));

  test('they hold beside those that carry the token', async () => {
    const origin = repository();
    configure([
      [`url.${origin}.insteadOf`, '/moved'],
      ['core.sshCommand', 'ssh -q'],
    ]);
    const remote = { url: '/moved', authorization: 'Basic abc' };
    expect(await remoteTip(remote, MAIN)).toBe(git(origin, 'rev-parse', MAIN));
    expect(await gitAsUser(origin, ['config', '--get', 'core.sshCommand'])).toBe('ssh -q');
  });

  test('they cannot turn hooks on', async () => {
    const witness = join(folder(), 'ran');
    configure([['core.hooksPath', folder({ 'post-checkout': `#!/bin/sh\ntouch ${witness}\n` })]]);
    await inMirror(repository(), (mirror, tip) => withWorkTree(mirror, tip, async () => undefined));
    expect(existsSync(witness)).toBe(false);
  });

  test("a fetch collects garbage by git's own limits, and keeps a commit not yet pushed", async () => {
    configure([
      ['fetch.unpackLimit', '1'],
      ['gc.autoPackLimit', '2'],
    ]);
    const origin = repository({ a: '' });
    await inMirror(origin, async (mirror) => {
      const note = await mirror.note('unpushed', AUTHOR);
      for (const name of ['b', 'c', 'd']) {
        commitFiles(origin, { [name]: name });
        await mirror.fetch([MAIN]);
      }
      expect(git(mirror.dir, 'count-objects', '-v')).toMatch(/^packs: [123]$/m);
      expect(git(mirror.dir, 'cat-file', '-t', note)).toBe('commit');
    });
  });
});

test('the cache keeps only the mirrors used last', async () => {
  process.env.REFIT_MAX_MIRRORS = '2';
  const dirs = [];
  for (let count = 0; count < 3; count += 1)
    dirs.push(await inMirror(repository(), (mirror) => mirror.dir));
  const root = dirname(dirs[0]);
  expect(
    readdirSync(root)
      .map((name) => join(root, name))
      .sort(),
  ).toEqual(dirs.slice(1).sort());
});
