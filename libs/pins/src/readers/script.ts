import { assignedIn, outlineAt, usesOf } from './inline';
import type { Document, Reading, Setting } from './reader';

/** Shell, Make, `.env` and `.tool-versions`; also the last resort for any other text. */
export function readScript({ path, lines }: Document): Reading {
  function plainSettingAt(offset: number): Setting {
    const assigned = assignedIn(lines.before(offset));
    const names = [...(assigned ? [assigned] : []), ...outlineAt(lines, offset)];
    // A file that holds nothing but a version is known by its name.
    const isAlone = lines.all.length <= 2 && lines.before(offset) === '';
    return { role: 'value', names: isAlone ? path.split('/').reverse() : names };
  }
  return {
    settingAt(offset) {
      const setting = plainSettingAt(offset);
      return { ...setting, uses: usesOf(lines, setting.names[0], plainSettingAt) };
    },
  };
}
