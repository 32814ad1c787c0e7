// `npm start`: upgrades a copy of the example on the embedded Temporal and the local forge.
import { cp, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { UpgradeStatus } from '@refit/model';
import { commitFiles, git, ROOT } from '@refit/testbed';
import { execa } from 'execa';
import { ensureGo, ensureMicromamba } from './conda';

const REFIT = join(ROOT, 'bin/refit.js');

async function copyExample(): Promise<string> {
  const dir = join(await mkdtemp(join(tmpdir(), 'refit-')), 'operator');
  await cp(join(ROOT, 'examples/operator'), dir, { recursive: true });
  git(dir, 'init', '--quiet', '--initial-branch=main');
  commitFiles(dir, {}, 'Run on Kubernetes 1.33');
  return dir;
}

/** With no terminal there is nobody to ask, so the example plays the reviewer too. */
async function approveEach(cwd: string, isRunning: () => boolean): Promise<void> {
  while (isRunning()) {
    await sleep(2000);
    const { stdout } = await execa(process.execPath, [REFIT, 'status', '--json'], { cwd });
    const [status] = (JSON.parse(stdout) as { upgrades: UpgradeStatus[] }).upgrades;
    for (const { id, state, detail } of status?.steps ?? []) {
      if (state === 'paused') throw new Error(`The step ${id} needs a person: ${detail}`);
      if (detail.includes('approval'))
        await execa(process.execPath, [REFIT, 'approve', id], {
          cwd,
          stdout: 'inherit',
          reject: false,
        });
    }
  }
}

await ensureMicromamba();
await ensureGo();
const dir = await copyExample();
console.log(`This upgrades a copy of examples/operator, in ${dir}:\n\n  refit upgrade --to 1.34\n`);

// Ctrl-C reaches Refit too, which stops in order; this script only has to outlive it.
process.on('SIGINT', () => undefined);
const upgrade = execa(process.execPath, [REFIT, 'upgrade', '--to', '1.34'], {
  cwd: dir,
  stdio: 'inherit',
  reject: false,
});
if (!process.stdin.isTTY || !process.stdout.isTTY) {
  console.log('There is no terminal to ask, so each step is approved with `refit approve`.\n');
  await approveEach(dir, () => upgrade.exitCode === null && upgrade.signalCode === null);
}
process.exitCode = (await upgrade).exitCode ?? 1;
if (process.exitCode === 0) console.log(`\nWhat merged: git -C ${dir} log --stat`);
