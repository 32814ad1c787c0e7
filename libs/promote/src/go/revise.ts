import type { Mark } from '../edits';
import { reviseImporter } from './importers';
import { oldImports } from './imports';
import { giveUpStorage, kindsIn } from './kinds';
import { groupOf, isVersionFolder } from './packages';
import type { Survey } from './survey';
import type { GoFile } from './syntax';

/** A version of a promoted group keeps its imports, which its conversions are written against. */
function reviseOtherVersion(file: GoFile, group: string, survey: Survey): Mark[] {
  const { packages, code, subject } = survey;
  const kinds = packages
    .filter((pkg) => pkg.group === group)
    .flatMap(({ old }) => code.inFolder(old.dir).flatMap(kindsIn))
    .map(({ name }) => name);
  const isCopied = packages.some(({ old }) => old.dir === file.dir);
  const doubts = (isCopied ? [] : oldImports(file, survey)).map(({ spec }) => ({
    at: spec.node.startIndex,
    reason: `Another version of ${group} builds on ${subject.from} here. Repoint it before you remove ${subject.from}.`,
  }));
  return [...giveUpStorage(file, kinds), ...doubts];
}

/** What changes in a Go file that exists already. */
export function reviseGoFile(file: GoFile, survey: Survey): Mark[] {
  const { packages, code, subject } = survey;
  if (file.generated || packages.some(({ copy }) => copy.dir === file.dir)) return [];
  const group = isVersionFolder(file.dir) ? groupOf(code, file.dir) : undefined;
  if (group && subject.groups.includes(group)) return reviseOtherVersion(file, group, survey);
  if (packages.some(({ old }) => old.dir === file.dir)) return [];
  return reviseImporter(file, survey);
}
