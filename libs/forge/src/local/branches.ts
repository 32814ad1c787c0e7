import { existsSync } from 'node:fs';
import { gitAsUser, type GitOptions } from '@refit/git';
import { RefitError } from '@refit/model';

export const COMMITTER = { name: 'Refit', email: 'refit@localhost' };

interface TrialMerge {
  tree: string;
  conflicts: string[];
}

/** The branches of a person's own repository. Only `advance` touches a work tree. */
export class Branches {
  constructor(private readonly root: string) {}

  private async git(args: string[], options: GitOptions = {}, dir = this.root): Promise<string> {
    if (!existsSync(dir)) {
      throw new RefitError(`${dir} is gone.`, 'Put the repository back, or cancel the upgrade.');
    }
    const config = { 'user.name': COMMITTER.name, 'user.email': COMMITTER.email };
    return gitAsUser(dir, args, { config, ...options });
  }

  /** Each branch's commit. */
  async tips(): Promise<Map<string, string>> {
    const format = '--format=%(refname:lstrip=2) %(objectname)';
    const listed = await this.git(['for-each-ref', format, 'refs/heads']);
    const lines = listed.split('\n').filter(Boolean);
    return new Map(lines.map((line) => line.split(' ') as [string, string]));
  }

  /** Empty when HEAD is detached. */
  async current(): Promise<string> {
    return this.git(['branch', '--show-current']);
  }

  async exists(commit: string): Promise<boolean> {
    const args = ['rev-parse', '--quiet', '--verify', `${commit}^{commit}`];
    return (await this.git(args, { accept: [1] })) !== '';
  }

  /** False too where either commit has been pruned. */
  async contains(tip: string, commit: string): Promise<boolean> {
    const beyond = await this.git(['rev-list', '--count', `${tip}..${commit}`]).catch(() => '');
    return beyond === '0';
  }

  /** The commit on `tip`'s own line that brought `commit` in. */
  async mergeOf(tip: string, commit: string): Promise<string> {
    const range = `${commit}..${tip}`;
    const descendants = new Set(
      (await this.git(['rev-list', '--ancestry-path', range])).split('\n'),
    );
    const line = await this.git(['rev-list', '--first-parent', '--parents', '--reverse', range]);
    const [merge, firstParent] =
      line
        .split('\n')
        .map((row) => row.split(' '))
        .find(([each = '']) => descendants.has(each)) ?? [];
    return merge && firstParent !== commit ? merge : commit;
  }

  async treeOf(commit: string): Promise<string> {
    return this.git(['rev-parse', `${commit}^{tree}`]);
  }

  async changesFiles(base: string, head: string): Promise<boolean> {
    return (await this.git(['diff', '--name-only', `${base}...${head}`, '--'])) !== '';
  }

  async tryMerge(base: string, head: string): Promise<TrialMerge> {
    const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', base, head];
    const output = await this.git(args, { accept: [1] }).catch((error: Error) => {
      throw new RefitError(
        `Git cannot try a merge in ${this.root}: ${error.message.trim()}`,
        'The local forge needs git 2.38 or later, and branches with a common history.',
      );
    });
    const [tree = '', ...conflicts] = output.split('\n');
    return { tree, conflicts };
  }

  async commit(tree: string, parents: string[], message: string): Promise<string> {
    const parentArgs = parents.flatMap((parent) => ['-p', parent]);
    return this.git(['commit-tree', tree, ...parentArgs], { input: `${message}\n` });
  }

  /**
   * Fast-forwards `branch`, and the work tree that has it checked out. Git refuses, and this
   * throws, where that would overwrite uncommitted work or disturb a merge or a rebase.
   */
  async advance(branch: string, commit: string): Promise<void> {
    const ref = `refs/heads/${branch}`;
    const workTrees = (await this.git(['worktree', 'list', '--porcelain', '-z'])).split('\0\0');
    const holder = workTrees
      .map((each) => each.split('\0'))
      .find((each) => each.includes(`branch ${ref}`));
    const dir = holder?.[0]?.slice('worktree '.length);
    if (dir) {
      const keepWork = ['--no-autostash', '--no-overwrite-ignore'];
      await this.git(['merge', '--ff-only', '--no-squash', ...keepWork, commit], {}, dir);
    } else {
      const only = ['--no-write-fetch-head', '--no-recurse-submodules', '--no-tags'];
      await this.git(['fetch', ...only, '.', `${commit}:${ref}`]);
    }
  }
}
