import { Arg, DockerfileParser, Env } from 'dockerfile-ast';
import { Lines } from '../lines';
import { usesOf } from './inline';
import type { Document, Reading, Setting } from './reader';

/** A line that a backslash joins to the next, or a comment or a blank line among such lines. */
const RUNS_ON = /\\\s*$|^\s*(?:#|$)/;

/** The `ENV` or `ARG` whose value stands at `offset`. Only that instruction is parsed. */
function variableAt(lines: Lines, offset: number): string | undefined {
  const line = lines.lineOf(offset);
  const first = lines.between(1, line - 1).findLastIndex((text) => !RUNS_ON.test(text)) + 2;
  const own = new Lines(lines.between(first, line).join('\n'));
  if (!/^\s*(?:ENV|ARG)\s/im.test(own.text)) return undefined;
  const [instruction] = DockerfileParser.parse(own.text).getInstructions();
  if (!(instruction instanceof Env || instruction instanceof Arg)) return undefined;
  const variable = instruction.getProperties().findLast((property) => {
    const { start } = property.getRange();
    return own.startOf(start.line + 1) + start.character <= offset - lines.startOf(first);
  });
  return variable?.getName();
}

/** Dockerfiles: a value of `ENV` or `ARG` is known by its name, and by where that is expanded. */
export function readDockerfile({ lines }: Document): Reading {
  function plainSettingAt(offset: number): Setting {
    const variable = variableAt(lines, offset);
    return { role: 'value', names: variable ? [variable] : [] };
  }
  return {
    settingAt(offset) {
      const setting = plainSettingAt(offset);
      return { ...setting, uses: usesOf(lines, setting.names[0], plainSettingAt) };
    },
  };
}
