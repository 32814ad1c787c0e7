import { isCode, isDockerfile, isGoMod, isHcl, isPage, plainName } from '../paths';
import { readCode } from './code';
import { readGoMod } from './go-mod';
import type { Reader } from './reader';
import { readScript } from './script';

interface Format {
  matches(path: string): boolean;
  /** A reader with a parser behind it is loaded only for a file that needs it. */
  load(): Reader | Promise<Reader>;
}

function endsIn(endings: RegExp): Format['matches'] {
  return (path) => endings.test(plainName(path));
}

const FORMATS: Format[] = [
  { matches: isGoMod, load: () => readGoMod },
  { matches: isHcl, load: async () => (await import('./hcl')).readHcl },
  { matches: isPage, load: async () => (await import('./page')).readPage },
  {
    matches: endsIn(/\.(?:ya?ml|json[5c]?)$/),
    load: async () => (await import('./yaml')).readYaml,
  },
  { matches: endsIn(/\.toml$/), load: async () => (await import('./toml')).readToml },
  { matches: isCode, load: () => readCode },
  { matches: isDockerfile, load: async () => (await import('./dockerfile')).readDockerfile },
];

export async function readerFor(path: string): Promise<Reader> {
  return FORMATS.find((format) => format.matches(path))?.load() ?? readScript;
}
