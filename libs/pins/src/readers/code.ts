import { outlineAt } from './inline';
import type { Document, Reading } from './reader';

/** Source code in any language. A version is a value only inside a string. */
export function readCode({ lines }: Document): Reading {
  return {
    settingAt(offset) {
      const isQuoted = /["'`]/.test(lines.before(offset));
      return { role: isQuoted ? 'value' : 'comment', names: outlineAt(lines, offset) };
    },
  };
}
