import { Arg, DockerfileParser, Env, type Property } from 'dockerfile-ast';
import { usesOf } from './inline';
import type { Document, Reading, Setting } from './reader';

function propertiesOf(instruction: unknown): Property[] {
  const declares = instruction instanceof Env || instruction instanceof Arg;
  return declares ? instruction.getProperties() : [];
}

/** Dockerfiles: a value of `ENV` or `ARG` is known by its name, and by where that is expanded. */
export function readDockerfile({ lines }: Document): Reading {
  const variables = DockerfileParser.parse(lines.text)
    .getInstructions()
    .flatMap(propertiesOf)
    .map((property) => {
      const { start, end } = property.getRange();
      return {
        name: property.getName(),
        start: lines.startOf(start.line + 1) + start.character,
        end: lines.startOf(end.line + 1) + end.character,
      };
    });

  function plainSettingAt(offset: number): Setting {
    const variable = variables.find(({ start, end }) => start <= offset && offset < end);
    return { role: 'value', names: variable ? [variable.name] : [] };
  }
  return {
    settingAt(offset) {
      const setting = plainSettingAt(offset);
      return { ...setting, uses: usesOf(lines, setting.names[0], plainSettingAt) };
    },
  };
}
