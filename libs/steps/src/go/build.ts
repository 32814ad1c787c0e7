import { GO_BUILD } from '@refit/commands';
import type { CommandResult } from '@refit/model';
import type { Shell } from '../shell';
import { affectedModules, workspaceVariable, type GoModule } from './modules';
import { blameToolchain } from './toolchain';

/** Compiles the tests without linking or running them: they may need a cluster. */
const COMPILE_TESTS = ['go', 'list', '-test', '-export', '-f={{""}}', './...'];

/** Builds `modules`, or every affected one, so that the pull request has the errors of all of them. */
export async function buildModules(shell: Shell, modules?: GoModule[]): Promise<void> {
  const results: CommandResult[] = [];
  for (const { dir, workspace } of modules ?? (await affectedModules(shell))) {
    const options = { cwd: dir, env: workspaceVariable(shell, workspace) };
    const built = blameToolchain(await shell.attempt('verify', GO_BUILD, options));
    results.push(built);
    if (built.ok) results.push(await shell.attempt('verify', COMPILE_TESTS, options));
  }
  shell.keep(...results);
}
