import type { Edit } from '../edits';
import { capitalised } from '../names';
import type { Survey } from './survey';
import { replaceNode, type GoFile } from './syntax';

/**
 * Moves the names that client-gen makes of a group and a version, as in `client.ShipV1beta1()` and
 * `informers.Ship().V1beta1()`. Without a generated client, nothing has such a name.
 */
export function reviseClientNames(file: GoFile, { packages, subject, code }: Survey): Edit[] {
  const from = capitalised(subject.from);
  if (!file.text.includes(from)) return [];
  const clientFiles = packages
    .filter(({ role }) => role === 'companion')
    .flatMap(({ old }) => code.inFolder(old.dir));
  const clientInterface = new RegExp(`^type (\\w+)${from}Interface interface`, 'm');
  const groups = clientFiles.flatMap(({ text }) => clientInterface.exec(text)?.[1] ?? []);
  if (groups.length === 0) return [];

  const whole = new RegExp(`^(?:Fake)?(?:${groups.join('|')})${from}(?:Interface|Client)?$`);
  const afterGroup = new RegExp(`\\.(?:${groups.join('|')})\\(\\)\\s*\\.\\s*${from}$`);
  return file.root
    .descendantsOfType(['identifier', 'field_identifier', 'type_identifier'])
    .filter(({ text, parent }) =>
      text === from ? afterGroup.test(parent?.text ?? '') : whole.test(text),
    )
    .map((node) => replaceNode(node, node.text.replace(from, capitalised(subject.to))));
}
