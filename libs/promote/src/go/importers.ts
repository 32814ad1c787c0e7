import { contains, type Doubt, type Mark } from '../edits';
import { reviseClientNames } from './clients';
import { oldImports, renameQualifiers, repointImport, type OldImport } from './imports';
import { moduleOf, seesWorkingCopy } from './modules';
import { registrationsIn } from './registration';
import { reviseStrings } from './strings';
import type { Survey } from './survey';
import { spanOf, type GoFile } from './syntax';
import { reviseWebhooks } from './webhooks';

function publishedImports(file: GoFile, imports: OldImport[], survey: Survey): Doubt[] {
  const module = moduleOf(survey.modules, file.path);
  return imports
    .filter(({ pkg }) => module && !seesWorkingCopy(survey.sources.texts, module, pkg.module))
    .map(({ pkg, spec }) => ({
      at: spec.node.startIndex,
      reason: `This module builds against a published ${pkg.module.name}. Repoint it once a release has ${survey.subject.to}.`,
    }));
}

/**
 * A file that imports both versions does so on purpose, or is the work of an earlier run. But a
 * webhook package of the new version may have been there before, for the webhooks of other APIs.
 */
function isSettled(file: GoFile, { pkg, qualifiers, newName }: OldImport): boolean {
  if (file.imports.every(({ path }) => path !== pkg.copy.importPath)) return false;
  const twins = qualifiers.map(({ parent }) => `${newName}.${parent?.lastChild?.text}`);
  return pkg.role !== 'webhook' || twins.every((twin) => file.text.includes(twin));
}

/** Moves a hand-kept file outside the versioned packages to the new version. */
export function reviseImporter(file: GoFile, survey: Survey): Mark[] {
  const { subject, webhooks } = survey;
  const all = oldImports(file, survey);
  const published = publishedImports(file, all, survey);
  if (published.length > 0) return published;

  const imports = all.filter((each) => !isSettled(file, each));
  const registrations = registrationsIn(file, imports, survey);
  function staysInUse({ qualifiers, oldName }: OldImport): boolean {
    const isRegistered = qualifiers.some((node) =>
      registrations.spans.some((span) => contains(span, spanOf(node))),
    );
    return isRegistered || oldName === '_';
  }
  return [
    ...imports.flatMap((each) => repointImport(each, staysInUse(each))),
    ...renameQualifiers(imports, 'newName'),
    ...registrations.edits,
    ...registrations.doubts,
    ...reviseWebhooks(file, webhooks, subject, false),
    ...reviseStrings(file, subject),
    ...reviseClientNames(file, survey),
  ];
}
