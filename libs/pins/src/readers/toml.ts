import { outlineAt } from './inline';
import type { Document, Reading } from './reader';

const TABLE = /^\s*\[+([\w."' -]+)\]+\s*(?:#.*)?$/;

/** TOML and INI: a value is known by its key and its table. */
export function readToml({ path, lines }: Document): Reading {
  return {
    settingAt(offset) {
      const header = lines.between(1, lines.lineOf(offset)).findLast((line) => TABLE.test(line));
      const table = TABLE.exec(header ?? '')?.[1]?.split('.') ?? [];
      const role = table.some((name) => name.endsWith('dependencies')) ? 'dependency' : 'value';
      const isNumber = path.endsWith('.toml') && !/["']/.test(lines.at(lines.lineOf(offset)));
      return { role, names: [...outlineAt(lines, offset), ...table.reverse()], isNumber };
    },
  };
}
