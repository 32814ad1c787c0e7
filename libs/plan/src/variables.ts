import type { Catalog } from '@refit/catalog';
import type { Minor } from '@refit/model';

/** The versions that a step's commands get. */
export function versionVariables(
  { from, to, window }: { from?: Minor; to: Minor; window: Minor[] },
  catalog: Catalog,
): Record<string, string> {
  return {
    REFIT_FROM: from ?? '',
    REFIT_TO: to,
    REFIT_TO_PATCH: catalog.releases[to]?.patch ?? '',
    REFIT_WINDOW: window.join(' '),
  };
}
