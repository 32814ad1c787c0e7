import { existsSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Unsure } from '@refit/model';
import { suspicion, type Target } from '../target';
import { convertText } from '../text';
import type { Rendered } from './compare';
import type { ChartEdits } from './edits';

export function archivesOf(dir: string, folder: string): string[] {
  const charts = resolve(dir, folder, 'charts');
  return existsSync(charts) ? readdirSync(charts).filter((name) => name.endsWith('.tgz')) : [];
}

/** Removed APIs that only rendering shows: in a template that Refit cannot follow, or an archive. */
export function leftovers(
  rendered: Rendered[],
  edits: ChartEdits,
  folder: string,
  { dir, target }: { dir: string; target: Target },
): Unsure[] {
  const isSuspect = suspicion(target.to);
  return rendered
    .filter(({ text }) => isSuspect(text))
    .flatMap(({ template, text }) => {
      const subchart = /^charts\/([^/]+)/.exec(template)?.[1];
      const archive = archivesOf(dir, folder).find((name) => name.startsWith(`${subchart}-`));
      const place = archive
        ? { path: `${folder}charts/${archive}`, line: 1 }
        : edits.undecided.find(({ path }) => path === folder + template);
      if (!place) return [];
      const { converted, left } = convertText(text, target);
      const apis = [
        ...converted.map(({ kind, from }) => `${kind} ${from}`),
        ...left.map(({ kind, apiVersion }) => `${kind} ${apiVersion}`),
      ];
      const remedy = archive ? 'Update that dependency.' : 'Convert it by hand.';
      return apis.map((api) => ({
        path: place.path,
        line: place.line,
        reason: `helm renders ${api} from ${template}, which Refit cannot convert. ${remedy}`,
      }));
    });
}
