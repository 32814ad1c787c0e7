import { posix } from 'node:path';
import picomatch from 'picomatch';

function withContents(glob: string): string[] {
  const plain = posix.normalize(glob.replace(/^!/, '')).replace(/\/$/, '');
  return plain === '.' ? ['**'] : [plain, `${plain}/**`];
}

/** Matches paths as `refit.yaml` means them: a folder stands for all in it, and `!glob` excepts. */
export function pathMatcher(globs: string[]): (path: string) => boolean {
  const wanted = globs.filter((glob) => !glob.startsWith('!')).flatMap(withContents);
  const ignore = globs.filter((glob) => glob.startsWith('!')).flatMap(withContents);
  const matches = picomatch(wanted, { dot: true, ignore });
  // Its second parameter must not get the index that `filter` and `some` pass.
  return (path) => matches(path);
}
