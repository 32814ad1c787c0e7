import type { Document, Reading } from './reader';

const MODULE = /([\w.~/-]+)"?\s+$/;

/** go.mod and go.work. The left side of a `replace`, and an `exclude`, select no version. */
export function readGoMod({ lines }: Document): Reading {
  return {
    settingAt(offset) {
      const opener = lines
        .between(1, lines.lineOf(offset))
        .findLast((line) => /^[a-z]+\b(?![./])/.test(line));
      const selects =
        /^(?:require|replace)/.test(opener ?? '') && !lines.after(offset).includes('=>');
      const module = MODULE.exec(lines.before(offset))?.[1];
      return selects && module
        ? { role: 'value', names: [module] }
        : { role: 'dependency', names: [] };
    },
  };
}
