import { readFile, stat } from 'node:fs/promises';
import { InputError, messageOf } from '@refit/model';

const SIZE_LIMIT = 2 ** 20;
/** A quoted word, a comment, or a bare word. */
const WORD = /"(?<double>[^"]*)"|'(?<single>[^']*)'|#.*|(?<bare>\S+)/g;

export interface ListLine {
  words: [string, ...string[]];
  /** `FILE:LINE` */
  where: string;
}

function wordsOf(line: string): string[] {
  return [...line.matchAll(WORD)].flatMap(
    ({ groups }) => groups?.double ?? groups?.single ?? groups?.bare ?? [],
  );
}

/** Reads a list of repositories, one a line, without its blank lines and `#` comments. */
export async function readListFile(file: string): Promise<ListLine[]> {
  function unreadable(error: unknown): never {
    throw new InputError(
      `${file} cannot be read: ${messageOf(error)}`,
      'Give a text file with one repository a line.',
    );
  }
  if ((await stat(file).catch(unreadable)).size > SIZE_LIMIT) {
    throw new InputError(`${file} is larger than 1 MiB.`, 'Split the list.');
  }
  const text = await readFile(file, 'utf8').catch(unreadable);
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    const [first, ...rest] = wordsOf(line);
    return first ? [{ words: [first, ...rest], where: `${file}:${index + 1}` } as ListLine] : [];
  });
}
