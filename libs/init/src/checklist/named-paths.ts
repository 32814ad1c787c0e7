import { pathMatcher } from '@refit/config';
import { isCommand, isMakeTarget } from './commands';
import type { Item } from './items';

/** A page of a forge that shows a file or a folder. What follows is a ref, then the path. */
const FORGE_PAGE = /^https?:\/\/[^/]+\/.+?\/(?:blob|tree|src\/(?:branch|commit|tag))\/([^#?]+)/;
const GLOB = /^(?=.*\w)[\w./-]*\*[\w.*/-]*$/;
const EXCEPTION = /\b(?:except|excluding|but not|other than)\b/i;
const PATH_IN_PROSE = /(?<![\w:/.@-])(?:[\w.*-]+\/)+[\w.*-]*[\w*]|\b\w[\w-]*\.[a-z]{2,}\b(?![/-])/g;

export interface NamedPaths {
  include: string[];
  /** Named after a word such as "except". */
  exclude: string[];
}

/** A glob that matches only this path. */
export function literal(path: string): string {
  return path.replace(/[*?[\]{}()!+@|\\]/g, '\\$&');
}

/** A glob for what `name` stands for, if the repository has it. */
function globFor(name: string, files: string[]): string | undefined {
  // People write `docs/*` for all that is below docs.
  const path = name.replace(/^\.?\//, '').replace(/\/\*{0,2}$/, '');
  if (!path) return undefined;
  if (files.includes(path)) return literal(path);
  // A bare word such as `build` names a thing more often than its folder.
  if (name.includes('/') && files.some((file) => file.startsWith(`${path}/`))) {
    return `${literal(path)}/**`;
  }
  if (GLOB.test(path)) return files.some(pathMatcher([path])) ? path : undefined;
  const [only, second] = files.filter((file) => file.endsWith(`/${path}`));
  return only && !second ? literal(only) : undefined;
}

/** A file in the root is not taken from a link: every repository has a README.md and a go.mod. */
function linkedPath(url: string, files: string[]): string | undefined {
  const [, page] = FORGE_PAGE.exec(url) ?? [];
  if (!page) return url.includes(':') ? undefined : url.replace(/^(?:\.\.\/)+|#.*/g, '');
  const segments = page.replaceAll('%20', ' ').split('/');
  const paths = segments.map((_, index) => segments.slice(index + 1).join('/'));
  return paths.find(
    (path) => path.includes('/') && files.some((it) => it === path || it.startsWith(`${path}/`)),
  );
}

/** The files and folders of the repository that an item names, as globs. */
export function pathsNamedBy(item: Item, files: string[]): NamedPaths {
  const commands = item.quotes.filter(isCommand);
  const prose = [...item.quotes, ...item.links.map(({ text }) => text)].reduce(
    (text, quoted) => text.replace(quoted, ' '),
    item.text,
  );
  const exceptionAt = item.text.search(EXCEPTION);
  const written = [
    ...item.quotes.filter((it) => !isCommand(it)),
    ...(prose.match(PATH_IN_PROSE) ?? []),
  ];
  const linked = item.links
    .filter(({ text }) => !isMakeTarget(text))
    .flatMap(({ url }) => linkedPath(url, files) ?? []);

  const named: NamedPaths = { include: [], exclude: [] };
  for (const name of [...written, ...linked]) {
    const glob = globFor(name, files);
    // A folder beside a command is where to run it.
    if (!glob || (glob.endsWith('/**') && commands.length > 0)) continue;
    const isExcepted = exceptionAt >= 0 && item.text.indexOf(name) > exceptionAt;
    named[isExcepted ? 'exclude' : 'include'].push(glob);
  }
  return named;
}
