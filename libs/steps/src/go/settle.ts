import { posix, resolve } from 'node:path';
import { vendoredBy } from '@refit/commands';
import type { Minor, Outcome } from '@refit/model';
import semver from 'semver';
import { CommandFailed, type Shell } from '../shell';
import { buildModules } from './build';
import { lockstepOf, missingReplacements, strays, wantedVersions } from './lockstep';
import { affectedModules, readGoFile, workspaceVariable } from './modules';
import type { GoFile, GoModule } from './modules';
import { blameToolchain, checkToolchain } from './toolchain';

async function go(shell: Shell, args: string[], cwd: string, workspace?: string): Promise<void> {
  const options = { cwd, env: workspaceVariable(shell, workspace), retries: shell.step.retries };
  await shell.run('run', ['go', ...args], { ...options, explain: blameToolchain });
}

async function vendorAgain(kind: 'mod' | 'work', shell: Shell, dir: string): Promise<void> {
  if (vendoredBy(resolve(shell.context.dir, dir)) !== kind) return;
  await go(shell, [kind, 'vendor'], dir, kind === 'work' ? dir : undefined);
}

function goLineNote(path: string, before = '1.0', after = '1.0'): string[] {
  const [was, is] = [before, after].map((version) => semver.coerce(version)?.minor);
  if (was === is) return [];
  return [
    `${path} now asks for Go ${after}, not ${before}. Images and CI that pin Go must follow.`,
  ];
}

/** Before Go 1.17, a go.mod need not list the lockstep modules that its dependencies bring in. */
async function withUnlisted(file: GoFile, dir: string, shell: Shell): Promise<GoFile> {
  if (semver.gte(semver.coerce(file.Go) ?? '1.16.0', '1.17.0')) return file;
  const argv = ['go', 'list', '-m', '-e', '-mod=mod', '-f={{.Path}} {{.Version}}', 'all'];
  const listed = await shell.capture('run', argv, { cwd: dir, env: workspaceVariable(shell) });
  const modules = [...listed.matchAll(/^(\S+) (v\S+)$/gm)];
  return { ...file, Require: modules.map(([, Path = '', Version]) => ({ Path, Version })) };
}

async function settleModule(module: GoModule, to: Minor, shell: Shell): Promise<string[]> {
  const { dir, workspace } = module;
  const { catalog } = shell.context;
  const path = posix.join(dir, 'go.mod');
  const before = await readGoFile(shell, dir, 'mod');
  const lockstep = lockstepOf(before, catalog);
  // Alone, a module of a workspace cannot find the packages of its siblings. The build can.
  const tidy = workspace ? ['mod', 'tidy', '-e'] : ['mod', 'tidy'];

  /** Moves the lockstep modules that some dependency brings in at an older minor. */
  async function catchUp(): Promise<boolean> {
    const file = await withUnlisted(await readGoFile(shell, dir, 'mod'), dir, shell);
    const { behind } = strays(file, lockstep, catalog);
    if (behind.length > 0) await go(shell, ['get', ...behind], dir);
    return behind.length > 0;
  }

  const replacements = missingReplacements(before, lockstep, catalog);
  if (replacements.length > 0) await go(shell, ['mod', 'edit', ...replacements], dir);
  const wanted = wantedVersions(before, lockstep, catalog);
  if (wanted.length > 0) await go(shell, ['get', ...wanted], dir);
  await catchUp();
  await go(shell, tidy, dir);
  // Tidying may bring in another.
  if (await catchUp()) await go(shell, tidy, dir);
  await vendorAgain('mod', shell, dir);

  const after = await readGoFile(shell, dir, 'mod');
  const ahead = strays(after, lockstep, catalog).ahead;
  const pulled = `${path}: another dependency pulls ${ahead.join(', ')} past the version for Kubernetes ${to}.`;
  return [...goLineNote(path, before.Go, after.Go), ...(ahead.length > 0 ? [pulled] : [])];
}

async function settleWorkspace(workspace: string, shell: Shell): Promise<void> {
  // With no arguments, `go work use` raises the workspace's go line to that of its modules.
  await go(shell, ['work', 'use'], workspace, workspace);
  await vendorAgain('work', shell, workspace);
}

/**
 * Has `go` resolve, tidy and vendor the modules whose go.mod lines have been moved. One that fails
 * stops the step, but only after the others have been settled and built.
 */
export async function settleModules(to: Minor, shell: Shell, outcome: Outcome): Promise<void> {
  await checkToolchain(shell, shell.context.catalog.releases[to]?.go ?? null);
  const settled: GoModule[] = [];
  for (const module of await affectedModules(shell)) {
    await shell.untilFailure(async () => {
      outcome.notes.push(...(await settleModule(module, to, shell)));
      settled.push(module);
    });
  }
  for (const workspace of new Set(settled.flatMap((module) => module.workspace ?? []))) {
    await settleWorkspace(workspace, shell);
  }
  const failure = shell.results.find(({ ok }) => !ok);
  if (!failure) return;
  outcome.notes.push('To leave a Go module out, add its folder to pins.ignore in refit.yaml.');
  await buildModules(shell, settled);
  throw new CommandFailed(failure);
}
