import { posix } from 'node:path';
import type { Catalog } from '@refit/catalog';
import { listFiles } from '@refit/files';
import { minorNumber, type PinSettings, type Unsure } from '@refit/model';
import { groupBy } from './groups';
import { judge, type Judgement } from './judge';
import { userRules, type UserRules } from './judge/user';
import { Lines } from './lines';
import { candidatesIn, readMentions, type Mention, type MinorRange } from './mentions';
import { goldenFolders, isLeftAlone } from './paths';
import type { Document } from './readers/reader';
import { isGenerated, load, normalize } from './sources';

export interface ScanOptions {
  catalog: Catalog;
  settings: PinSettings;
}

/** Pins a little outside the catalog's releases are still pins. */
function rangeOf(catalog: Catalog): MinorRange {
  const minors = Object.keys(catalog.releases).map(minorNumber);
  return { oldest: Math.min(...minors) - 1, newest: Math.max(...minors) + 2 };
}

async function pathsToRead(dir: string, user: UserRules): Promise<string[]> {
  const paths = await listFiles(dir);
  const golden = goldenFolders(paths);
  return paths
    .filter(
      (path) => !(isLeftAlone(path) || golden.has(posix.dirname(path))) || user.isWanted(path),
    )
    .filter((path) => !user.isIgnored(path));
}

/** Opens files for readers, each at most once. */
function documentsIn(dir: string, paths: string[]): (path: string, text: string) => Document {
  const folders = groupBy(paths, (path) => posix.dirname(path));
  const opened = new Map<string, Document>();

  function open(path: string, text?: string): Document {
    const document = opened.get(path) ?? {
      path,
      lines: new Lines(text ?? normalize(load(dir, path).text ?? '')),
      filesIn,
    };
    opened.set(path, document);
    return document;
  }

  function filesIn(folder: string, wanted: (path: string) => boolean): Document[] {
    return (folders.get(folder) ?? []).filter(wanted).map((path) => open(path));
  }
  return open;
}

/** Reads every file that can hold a pin, and judges what it finds. */
export async function survey(dir: string, { catalog, settings }: ScanOptions): Promise<Judgement> {
  const user = userRules(settings);
  const paths = await pathsToRead(dir, user);
  const open = documentsIn(dir, paths);
  const range = rangeOf(catalog);
  const mentions: Mention[][] = [];
  const problems: Unsure[] = [];
  for (const path of paths) {
    const { text: raw = '', problem } = load(dir, path);
    if (problem) problems.push({ path, line: 1, reason: problem });
    const text = normalize(raw);
    const tokens = candidatesIn(path, text, range);
    if (tokens.length === 0 || (isGenerated(text) && !user.isWanted(path))) continue;
    const read = await readMentions(open(path, text), tokens);
    mentions.push(read.mentions);
    problems.push(...read.problems);
  }
  const judgement = judge(mentions.flat(), catalog, user);
  return { ...judgement, unsure: [...judgement.unsure, ...problems] };
}
