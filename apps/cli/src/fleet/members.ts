import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '@refit/model';
import { readListFile } from '../list-file';

/** A line of a fleet's file. */
export interface Member {
  /** A URL, or the absolute path of a folder. */
  place: string;
  base?: string;
  where: string;
}

/** Each line is a URL or a folder, and then perhaps a base branch. Folders start at the file's. */
export async function readMembers(file: string): Promise<Member[]> {
  const lines = await readListFile(file);
  if (lines.length === 0) {
    throw new InputError(`${file} lists no repository.`, 'Put a URL or a folder on each line.');
  }
  return lines.map(({ words: [place, base, ...more], where }) => {
    if (more.length > 0) {
      throw new InputError(
        `${where}: this line has more than two words.`,
        'Write a URL or a folder, and then perhaps a base branch. Quote a path that has spaces.',
      );
    }
    const folder = resolve(dirname(file), place);
    return { place: place.includes(':') && !existsSync(folder) ? place : folder, base, where };
  });
}
