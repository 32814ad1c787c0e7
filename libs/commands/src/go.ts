import { existsSync, readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';

/** The output is discarded, or a module with one main package would gain a binary. */
export const GO_BUILD = ['go', 'build', '-o', devNull, './...'];

/** Which of `go mod vendor` and `go work vendor` made the vendor folder in `dir`, if it has one. */
export function vendoredBy(dir: string): 'mod' | 'work' | undefined {
  const list = join(dir, 'vendor', 'modules.txt');
  if (!existsSync(list)) return undefined;
  return readFileSync(list, 'utf8').startsWith('## workspace') ? 'work' : 'mod';
}
