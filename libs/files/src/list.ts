import { execFile } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { InputError } from '@refit/model';

function walk(root: string, prefix: string): string[] {
  return readdirSync(join(root, prefix), { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === '.git' || entry.name === 'node_modules') return [];
    return entry.isDirectory() ? walk(root, `${prefix}${entry.name}/`) : [prefix + entry.name];
  });
}

/**
 * The files under `dir` that git tracks or would track, sorted; outside git, all of them. An
 * entry can be a symbolic link, a submodule, or a tracked file that has been deleted.
 */
export async function listFiles(dir: string): Promise<string[]> {
  if (!existsSync(dir) || !statSync(dir).isDirectory()) {
    throw new InputError(`${dir} is not a folder.`, 'Give the path of a repository.');
  }
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--deduplicate'];
  const listed = await promisify(execFile)('git', args, { cwd: dir, maxBuffer: 2 ** 30 }).then(
    ({ stdout }) => stdout.split('\0').slice(0, -1),
    () => [],
  );
  return (listed.length > 0 ? listed : walk(dir, '')).sort();
}
