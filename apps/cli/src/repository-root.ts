import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { printable } from '@refit/model';

/** The root of the git repository that `dir` is in, if there is one. */
export function repositoryAround(dir: string): string | undefined {
  const folder = resolve(dir);
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryAround(dirname(folder));
}

/** A command covers the folder that it is given, while an upgrade covers the whole repository. */
export function noteSubfolder(dir: string): void {
  const root = repositoryAround(dir);
  const inside = root && relative(root, dir);
  if (!inside) return;
  const note = `This covers only ${inside}/, and takes no refit.yaml from above it. For the whole repository, give ${relative('.', root) || '.'} as the folder.`;
  console.error(printable(note));
}
