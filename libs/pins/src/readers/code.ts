import { outlineAt } from './inline';
import type { Document, Reading } from './reader';

/** Source code in any language. A version is a value only inside a string. */
export function readCode({ lines }: Document): Reading {
  return {
    settingAt(offset) {
      const before = lines.before(offset);
      const isQuoted = /["'`]/.test(before) && !/^\s*\*/.test(before);
      return { role: isQuoted ? 'value' : 'comment', names: outlineAt(lines, offset) };
    },
  };
}
