import { posix } from 'node:path';
import { pathMatcher } from '@refit/config';
import { readSmallFile } from './small-file';

const MAKEFILE = /(^|\/)(GNUmakefile|[Mm]akefile)$/;
const EXAMPLE = /(^|\/)(examples?|samples?)\//;

const RULE = /^([\w.][\w. /-]*?)\s*::?(?![:=])(?![^#;]*=)[^#;]*(?:;(.*))?/;
const INCLUDE = /^\s*[-s]?include\s+([^#]+)/;
const CONDITIONAL = /^\s*(#|ifn?eq|ifn?def|else|endif|$)/;

export interface MakeTarget {
  /** Where `make` must run: the folder of the makefile that holds or includes it. */
  dir: string;
  name: string;
  recipe: string;
}

function linesOf(root: string, path: string): string[] {
  return readSmallFile(root, path)
    .replace(/\\\r?\n/g, ' ')
    .split(/\r?\n/);
}

/** Make is not run, so a variable in an included path stands for any folder. */
function includedBy(line: string, dir: string, files: string[]): string[] {
  const words = INCLUDE.exec(line)?.[1]?.replace(/\$\(wildcard ([^()]*)\)/g, '$1');
  return (words?.match(/\S+/g) ?? []).flatMap((word) => {
    const literal = word.replace(/^.*[)}]\/?/, '');
    if (!/\w/.test(literal)) return [];
    const near = files.filter(pathMatcher([posix.join(dir, literal)]));
    return near.length > 0 || literal === word
      ? near
      : files.filter(pathMatcher([`**/${literal}`]));
  });
}

function rulesIn(lines: string[], dir: string): MakeTarget[] {
  const targets: MakeTarget[] = [];
  let open: MakeTarget[] = [];
  let defining = false;
  for (const line of lines) {
    if (/^\s*(define|endef)\b/.test(line)) defining = line.includes('define');
    if (defining) continue;
    if (line.startsWith('\t')) {
      for (const target of open) target.recipe += `${line.trim()}\n`;
    } else if (!CONDITIONAL.test(line)) {
      const [, names = '', inline] = RULE.exec(line) ?? [];
      const recipe = inline ? `${inline.trim()}\n` : '';
      open = (names.match(/\S+/g) ?? []).map((name) => ({ dir, name, recipe }));
      targets.push(...open);
    }
  }
  return targets;
}

/** The targets of the project's own makefiles and of those that they include, shallowest first. */
export function readMakeTargets(root: string, files: string[]): MakeTarget[] {
  const own = files.filter((path) => /make|\.mk$/i.test(path) && !EXAMPLE.test(path));
  const makefiles = own.filter((path) => MAKEFILE.test(path));
  makefiles.sort((a, b) => a.split('/').length - b.split('/').length);
  return makefiles.flatMap((makefile) => {
    const dir = posix.dirname(makefile);
    const queue = new Set([makefile]);
    const targets: MakeTarget[] = [];
    for (const path of queue) {
      const lines = linesOf(root, path);
      targets.push(...rulesIn(lines, dir));
      for (const included of lines.flatMap((line) => includedBy(line, dir, own))) {
        queue.add(included);
      }
    }
    return targets;
  });
}
