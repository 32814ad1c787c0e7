import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { folder, startGitea, startGitHub, until } from '@refit/testbed';
import { DOC_LINKS, KUBECTL, TERRAFORM } from './files';
import { Stage } from './stage';

describe.each([
  ['Gitea', startGitea],
  ['the GitHub stand-in', startGitHub],
])('an upgrade on %s', (_, startForge) => {
  let stage;
  beforeAll(async () => (stage = await Stage.open(startForge)));
  afterAll(() => stage.close());

  describe('with no configuration', () => {
    let project, run, lookAlike;
    const generated = join(folder(), 'generated');

    async function expectUnmerged(id, detail) {
      await project.nextLook();
      await project.step(id, 'in-review', detail);
      expect((await project.pullRequests(id)).map(({ state }) => state)).toEqual(['open']);
    }

    beforeAll(async () => {
      const Makefile = `gen-api-docs:\n\tgrep -o "v1.[0-9]*" docs/pods.md | head -1 > docs/api.txt\n\ttouch ${generated}\n`;
      project = await stage.project({ ...KUBECTL, ...DOC_LINKS, Makefile });
      await project.push('refit/main/1.31/kubectl', { 'mine.txt': 'Not an upgrade.\n' }, 'main');
      lookAlike = await project.remote.openPullRequest('reviewer', 'refit/main/1.31/kubectl', {
        title: 'Upgrade to Kubernetes 1.31: kubectl',
      });
      await project.remote.review(lookAlike, 'maintainer', 'approved');
      run = project.upgrade('1.31');
    });
    afterAll(() => stage.reset());

    test('merges nothing and starts no dependent step before approval', async () => {
      await project.remote.setCheck((await project.pullRequest('doc-links')).head, 'ci', 'passed');
      await expectUnmerged('doc-links', /needs 1 approval/);
      expect((await project.step('api-docs', 'pending')).detail).toBe('after doc-links');
      expect(await project.pullRequests('api-docs')).toEqual([]);
    });

    test('does not adopt a look-alike pull request from someone else', async () => {
      const own = await project.pullRequest('kubectl');
      expect(own.number).not.toBe(lookAlike);
      expect(own.body).toMatch(/`Dockerfile:2` \| `v?1\.30\.2` \| `v?1\.31\.\d+`/);
      expect(await project.file('mine.txt', 'refit/main/1.31/kubectl')).toBe('Not an upgrade.');
    });

    test("does not count a reader's review or comment", async () => {
      const { number, head } = await project.pullRequest('doc-links');
      await project.remote.review(number, 'reader', 'approved');
      await project.remote.comment(number, 'reader', `/refit approve ${head}`);
      await project.remote.comment(number, 'reader', '/refit skip');
      await expectUnmerged('doc-links', /needs 1 approval/);
    });

    test("is blocked by a request for changes, despite another's approval", async () => {
      const { number } = await project.pullRequest('doc-links');
      await project.remote.review(number, 'maintainer', 'changes-requested');
      await project.remote.review(number, 'reviewer', 'approved');
      await expectUnmerged('doc-links', /maintainer requested changes/);
    });

    test('is blocked by a red check', async () => {
      const { number, head } = await project.pullRequest('doc-links');
      await project.remote.setCheck(head, 'ci', 'failed');
      await project.remote.review(number, 'maintainer', 'approved');
      await expectUnmerged('doc-links', /check failed: ci/);
    });

    test("keeps a person's commit, and does not count approvals of the older head", async () => {
      const { branch } = await project.pullRequest('doc-links');
      const head = await project.push(branch, { 'docs/note.md': 'Checked.\n' });
      await project.remote.setCheck(head, 'ci', 'passed');
      await until(
        'the new head',
        async () => (await project.step('doc-links', 'in-review')).head === head,
      );
      await expectUnmerged('doc-links', /needs 1 approval/);
    });

    test('merges on approval, then opens the dependent step though its push fails twice', async () => {
      let pushes = 0;
      stage.proxy.rule = ({ kind, writes }) =>
        kind === 'git' && writes && existsSync(generated) && pushes++ < 2 ? 'error' : undefined;
      await project.approve('doc-links');
      await project.step('doc-links', 'done');
      await project.step('api-docs', 'in-review');
      expect(pushes).toBeGreaterThan(2);
      expect(await project.file('docs/note.md')).toBe('Checked.');
    });

    test("merges the generator's output, approved by `refit approve` with a reviewer's token", async () => {
      await project.remote.setCheck((await project.pullRequest('api-docs')).head, 'ci', 'passed');
      expect(await project.refit(['approve', 'api-docs'], 'reviewer')).toMatchObject({
        exitCode: 0,
      });
      await project.step('api-docs', 'done');
      expect(await project.file('docs/api.txt')).toBe('v1.31');
    });

    test('waits out the grace period where no check reports, and completes', async () => {
      await project.remote.review(
        (await project.pullRequest('kubectl')).number,
        'reviewer',
        'approved',
      );
      const { exitCode, stdout } = await run;
      expect(stdout).toContain('Upgrade to Kubernetes 1.31: completed');
      expect(exitCode).toBe(0);
      const [issue, ...others] = await project.remote.issues();
      expect(others).toEqual([]);
      expect(issue.state).toBe('closed');
      expect(issue.body.match(/^- \[x\]/gm)).toHaveLength(3);
      expect(
        (await project.remote.pullRequests()).find(({ number }) => number === lookAlike).state,
      ).toBe('open');
    });
  });

  describe('on the embedded Temporal', () => {
    afterAll(() => stage.reset());

    test('kill -9 and the same command give one pull request per step; once more, none', async () => {
      const project = await stage.project(
        { ...KUBECTL, ...TERRAFORM },
        { TEMPORAL_ADDRESS: undefined },
      );
      const first = project.upgrade('1.31');
      // The forge opens the pull request, and Refit dies before it hears of that.
      stage.proxy.rule = ({ method, path }) => {
        if (method !== 'POST' || !path.endsWith('/pulls')) return undefined;
        stage.proxy.rule = () => undefined;
        void until('a pull request', async () => (await project.remote.pullRequests()).length).then(
          () => first.kill('SIGKILL'),
        );
        return 'drop-reply';
      };
      expect((await first).signal).toBe('SIGKILL');

      const second = project.upgrade('1.31');
      await Promise.all([project.approve('kubectl'), project.approve('terraform')]);
      expect((await second).exitCode).toBe(0);
      const merged = await project.remote.pullRequests();
      expect(merged.map(({ branch, state }) => `${branch} ${state}`).sort()).toEqual([
        'refit/main/1.31/kubectl merged',
        'refit/main/1.31/terraform merged',
      ]);

      const third = await project.upgrade('1.31', '--json');
      expect(third.exitCode).toBe(0);
      expect(JSON.parse(third.stdout).upgrades).toMatchObject([{ to: '1.31', state: 'completed' }]);
      expect(await project.remote.pullRequests()).toEqual(merged);
      expect(await project.remote.issues()).toHaveLength(1);
    });
  });
});
