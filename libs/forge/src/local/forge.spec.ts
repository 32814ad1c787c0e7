import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commitFiles, folder, git, read, repository, ROOT, writeFiles } from '@refit/testbed';
import { execa } from 'execa';
import { connectForge, locateRepo } from '../index';
import { changeLedger, ledgerPath } from './ledger';

/** `main` is checked out, and a pull request from `step` changes a.txt and adds new.txt. */
async function setUp(title = 'Move kubectl') {
  const dir = repository({ 'a.txt': 'old\n', 'b.txt': 'old\n' });
  git(dir, 'switch', '--quiet', '--create', 'step');
  const head = commitFiles(dir, { 'a.txt': 'new\n', 'new.txt': 'new\n' });
  git(dir, 'switch', '--quiet', 'main');
  const forge = await connectForge(await locateRepo(dir));
  const { number } = await forge.openPullRequest('step', 'main', { title, body: '', draft: false });
  return {
    dir,
    forge,
    number,
    head,
    merge: (method = 'squash') => forge.merge(number, head, method),
    look: () => forge.pullRequest(number),
  };
}

describe('merging into the branch that is checked out', () => {
  it('updates the work tree, and keeps changes to other files', async () => {
    const { dir, head, merge } = await setUp();
    writeFiles(dir, { 'b.txt': 'mine\n', 'c.txt': 'staged\n' });
    git(dir, 'add', 'c.txt');
    expect(await merge('merge')).toEqual({ result: 'merged' });
    expect(read(dir, 'a.txt')).toBe('new\n');
    expect(git(dir, 'status', '--short')).toBe(' M b.txt\nA  c.txt');
    expect(git(dir, 'rev-parse', 'HEAD^2')).toBe(head);
  });

  it.each([
    ['an edit', 'a.txt', {}],
    ['an untracked file', 'new.txt', {}],
    ['an ignored file', 'new.txt', { '.git/info/exclude': 'new.txt\n' }],
  ])('waits rather than overwrite %s', async (_, path, more) => {
    const { dir, merge, look } = await setUp();
    git(dir, 'config', 'merge.autoStash', 'true');
    writeFiles(dir, { [path]: 'mine\n', ...more });
    expect(await merge()).toEqual({ result: 'not-yet', reason: expect.stringContaining(path) });
    expect(read(dir, path)).toBe('mine\n');
    expect(await look()).toMatchObject({ state: 'open', mergeCommit: undefined });
    git(dir, 'stash', '--all');
    expect(await merge()).toEqual({ result: 'merged' });
  });

  it('waits for a rebase of the base to end', async () => {
    const { dir, merge } = await setUp();
    const tip = commitFiles(dir, { 'b.txt': 'mine\n' });
    expect(() => git(dir, 'rebase', '--exec', 'false', 'HEAD~')).toThrow();
    expect(await merge()).toMatchObject({ result: 'not-yet' });
    expect(git(dir, 'rev-parse', 'main')).toBe(tip);
  });

  it('finds it in another work tree', async () => {
    const { dir, merge } = await setUp();
    const other = join(folder(), 'with space');
    git(dir, 'switch', '--quiet', '--detach');
    git(dir, 'worktree', 'add', '--quiet', other, 'main');
    expect(await merge()).toEqual({ result: 'merged' });
    expect([read(other, 'a.txt'), read(dir, 'a.txt')]).toEqual(['new\n', 'old\n']);
  });
});

it('leaves the work tree alone while someone looks at the pull request, and keeps its title as text', async () => {
  const title = '--upload-pack=$(false) -c core.hooksPath=x';
  const { dir, forge, merge } = await setUp(title);
  git(dir, 'switch', '--quiet', 'step');
  writeFiles(dir, { 'a.txt': 'mine\n' });
  expect(await forge.access()).toMatchObject({ defaultBranch: 'main' });
  expect(await merge()).toEqual({ result: 'merged' });
  expect(git(dir, 'log', '-1', '--format=%s', 'main')).toBe(title);
  expect(read(dir, 'a.txt')).toBe('mine\n');
});

it.each([
  ['a fast-forward', 'merged', [['merge', 'step']]],
  [
    'a merge, then a deleted branch',
    'merged',
    [
      ['merge', '--no-ff', '--no-edit', 'step'],
      ['branch', '-D', 'step'],
    ],
  ],
  [
    'a squash',
    'merged',
    [
      ['merge', '--squash', 'step'],
      ['commit', '-m', 'Squash'],
    ],
  ],
  ['a deleted branch', 'closed', [['branch', '-D', 'step']]],
  ['a branch reset to the base', 'closed', [['branch', '--force', 'step', 'main']]],
  ['another commit on the base', 'open', [['commit', '--allow-empty', '-m', 'Other']]],
])('takes %s by hand as %s', async (_, state, commands) => {
  const { dir, look } = await setUp();
  for (const command of commands) git(dir, ...command);
  const mergeCommit = state === 'merged' ? git(dir, 'rev-parse', 'main') : undefined;
  expect(await look()).toMatchObject({ state, mergeCommit });
});

it('names the commit that merged it, not a later one', async () => {
  const { dir, look } = await setUp();
  commitFiles(dir, { 'b.txt': 'before\n' });
  git(dir, 'merge', '--no-edit', 'step');
  const mergeCommit = git(dir, 'rev-parse', 'HEAD');
  commitFiles(dir, { 'b.txt': 'after\n' });
  expect(await look()).toMatchObject({ mergeCommit });
});

it('recognizes its own merge after a crash between moving the base and noting it', async () => {
  const { dir, forge, merge, look } = await setUp();
  await merge();
  const mergeCommit = git(dir, 'rev-parse', 'HEAD');
  await changeLedger(forge.repo, ({ pulls }) => (pulls[0].state = 'open'));
  commitFiles(dir, { 'a.txt': 'later\n' });
  expect(await look()).toMatchObject({ state: 'merged', mergeCommit });
});

it('loses no review when processes write at once', async () => {
  const { forge, number } = await setUp();
  const script = `
    const { reviewLocally } = await import('./libs/forge/src/local/forge.ts');
    for (let count = 0; count < 30; count += 1) {
      await reviewLocally(${JSON.stringify(forge.repo)}, ${number}, { author: 'a', verdict: 'approved' });
    }`;
  const args = ['--import=tsx', '--input-type=module', '--eval', script];
  await Promise.all(
    [1, 2].map(() => execa(process.execPath, args, { cwd: ROOT, env: process.env })),
  );
  expect(await forge.reviews(number)).toHaveLength(60);
});

it.each(['{"version": 2}', '{"version": 1, "pul'])(
  'leaves a ledger that it cannot read as it is: %s',
  async (text) => {
    const { forge, look } = await setUp();
    const path = ledgerPath(forge.repo);
    writeFileSync(path, text);
    await expect(look()).rejects.toThrow(path);
    expect(read('/', path)).toBe(text);
  },
);
