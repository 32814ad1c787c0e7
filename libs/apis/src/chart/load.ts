import { existsSync, readdirSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import type { Minor } from '@refit/model';
import { readBytes, sourceOf } from '../read';
import { lostKinds, PRERELEASE } from '../target';
import type { Source } from '../yaml/source';

/** A chart's files, unparsed. */
export interface ChartFiles {
  /** Empty, or ending in a slash. */
  folder: string;
  templates: Source[];
  /** The named templates of its unpacked subcharts. */
  borrowed: Source[];
  values?: Source;
}

const COMMENT_LINE = /^[ \t]*#.*/gm;

function pathsUnder(dir: string, folder: string): string[] {
  if (!existsSync(resolve(dir, folder))) return [];
  const names = readdirSync(resolve(dir, folder), { recursive: true, encoding: 'utf8' });
  return names.sort().map((name) => folder + name.replaceAll(sep, '/'));
}

function readAll(dir: string, paths: string[]): [string, Buffer][] {
  return paths.flatMap((path): [string, Buffer][] => {
    const bytes = readBytes(dir, path);
    return bytes ? [[path, bytes]] : [];
  });
}

function sourcesOf(files: [string, Buffer][]): Source[] {
  return files.map(([path, bytes]) => sourceOf(path, bytes));
}

/** A version is written whole, or put together from a group and a value. */
function mayBeDue(texts: string[], to: Minor): boolean {
  const lost = [...lostKinds(to).keys()];
  const prereleases = texts.filter((text) => PRERELEASE.test(text));
  if (prereleases.some((text) => lost.some((api) => text.includes(api)))) return true;
  return prereleases.length > 0 && texts.some((text) => /apiVersion:.*\/(?:\{\{|%s)/.test(text));
}

/** With `unlessClean`, undefined for a chart whose files name no removed API. */
export function loadChart(
  dir: string,
  folder: string,
  to: Minor,
  unlessClean: boolean,
): ChartFiles | undefined {
  const paths = pathsUnder(dir, `${folder}templates/`).filter(
    (path) => !/\.(?:txt|md)$/i.test(path),
  );
  const templates = readAll(dir, paths);
  const values = readAll(dir, [`${folder}values.yaml`]);
  const texts = [...templates, ...values].map(([, bytes]) =>
    bytes.toString('latin1').replace(COMMENT_LINE, ''),
  );
  if (unlessClean && !mayBeDue(texts, to)) return undefined;
  const partials = pathsUnder(dir, `${folder}charts/`).filter((path) =>
    /\/templates\/(?:.*\/)?_/.test(path),
  );
  return {
    folder,
    templates: sourcesOf(templates),
    borrowed: sourcesOf(readAll(dir, partials)),
    values: sourcesOf(values)[0],
  };
}
