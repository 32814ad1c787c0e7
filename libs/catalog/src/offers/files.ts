import { createReadStream } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { resolve, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { InputError } from '@refit/model';
import { parseStatement, type Statement } from './parse';

export const MAX_STATEMENT_BYTES = 2 ** 18;

function unreadable(name: string, cause: unknown): never {
  throw new InputError(
    `${name} cannot be read (${(cause as NodeJS.ErrnoException).code}).`,
    'Give the path of a providers file, or of the saved output of gcloud, aws or az.',
    { cause },
  );
}

/** Reads a file, or a pipe as in `--providers <(az …)`. Messages call it `name`. */
export async function readStatement(path: string, name = path): Promise<Statement> {
  const bytes = await buffer(createReadStream(path, { end: MAX_STATEMENT_BYTES })).catch(
    (cause: unknown) => unreadable(name, cause),
  );
  if (bytes.length > MAX_STATEMENT_BYTES) {
    throw new InputError(
      `${name} is larger than ${MAX_STATEMENT_BYTES / 1024} kB.`,
      'Give the output of one command for one region.',
    );
  }
  return parseStatement(new TextDecoder().decode(bytes), name);
}

/** Reads a file that `refit.yaml` names. A repository may not point a worker at other files. */
export async function readRepositoryStatement(dir: string, file: string): Promise<Statement> {
  const path = await realpath(resolve(dir, file)).catch((cause: unknown) =>
    unreadable(file, cause),
  );
  if (!path.startsWith((await realpath(dir)) + sep)) {
    throw new InputError(
      `${file}, in policy.files of refit.yaml, is outside the repository.`,
      'Commit the file, or pass it with --providers.',
    );
  }
  return readStatement(path, file);
}
