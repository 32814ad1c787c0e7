// Replays a promotion that a project's maintainers made, and compares Refit's result with theirs.
import { posix, resolve } from 'node:path';
import { folder, git, read, refit, removeFolders } from '@refit/testbed';
import { execa } from 'execa';
import { list, timed } from './figures';

const USAGE = 'npx tsx tools/bench/promote.ts CHECKOUT BEFORE AFTER --group GROUP... [FLAGS]';
const GENERATED = /^\/\/ Code generated .* DO NOT EDIT/m;
const REGISTRATION = /AddToScheme|WebhookWithManager/;

interface Promoted {
  packages: { from: string }[];
  files: string[];
}

function goFilesIn(listing: string): string[] {
  return listing.split('\n').filter((path) => path.endsWith('.go'));
}

async function promote(dir: string, flags: string[]): Promise<Promoted> {
  const { stdout, stderr } = await refit(['promote', dir, ...flags, '--no-generate', '--json']);
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout) as Promoted;
}

/** What `go build` or `go vet` finds, without the places, which an edit shifts. */
async function findings(dir: string, tool: 'build' | 'vet'): Promise<string[]> {
  const { stderr } = await execa('go', [tool, '-trimpath', './...'], { cwd: dir, reject: false });
  return stderr
    .split('\n')
    .filter((line) => line && !/^(?:#|go: downloading)/.test(line))
    .map((line) => line.replace(/^\S*?([^/\s]+\.go):\d+:\d+/, '$1'));
}

/** The lines that use an old package for anything but its registration. */
function remainingUses(dir: string, path: string, oldFolders: string[]): string[] {
  const text = read(dir, path);
  const names = [...text.matchAll(/^\s*(?:import )?(?:(\w+) )?"(.+)"$/gm)]
    .filter(([, , imported]) => oldFolders.some((old) => imported?.endsWith(`/${old}`)))
    .map(([, alias, imported = '']) => alias ?? posix.basename(imported));
  return text
    .split('\n')
    .filter((line) => names.some((name) => new RegExp(`\\b${name}\\.`).test(line)))
    .filter((line) => !REGISTRATION.test(line))
    .map((line) => `${path}: ${line.trim()}`);
}

async function replay(
  checkout: string,
  before: string,
  after: string,
  flags: string[],
): Promise<void> {
  const dir = folder();
  git(dir, 'clone', '--quiet', '--shared', '--no-checkout', resolve(checkout), '.');
  git(dir, 'checkout', '--quiet', before);
  const theirs = goFilesIn(
    git(dir, 'diff', '--name-only', '--diff-filter=AM', '--no-renames', before, after),
  ).filter((path) => !GENERATED.test(git(dir, 'show', `${after}:${path}`)));
  const known = { build: await findings(dir, 'build'), vet: await findings(dir, 'vet') };

  const [{ packages, files }, time] = await timed(() => promote(dir, flags));
  const missed = theirs.filter((path) => !files.includes(path));
  console.log(`Changed ${files.length} files in ${time}`);
  console.log(
    `Of the maintainers' hand-kept Go files: ${theirs.length - missed.length} of ${theirs.length}`,
  );
  list('Missed', missed);

  const ours = goFilesIn(files.join('\n'));
  const handKept = goFilesIn(git(dir, 'ls-files', '--cached', '--others')).filter(
    (path) => !GENERATED.test(read(dir, path)),
  );
  const oldFolders = packages.map(({ from }) => from);
  const outside = handKept.filter((path) => !oldFolders.includes(posix.dirname(path)));
  list(
    'Changed only by Refit',
    ours.filter((path) => handKept.includes(path) && !theirs.includes(path)),
  );
  list(
    'Uses of the old packages',
    outside.flatMap((path) => remainingUses(dir, path, oldFolders)),
  );
  list('Not gofmt-clean', goFilesIn((await execa('gofmt', ['-l', ...ours], { cwd: dir })).stdout));
  for (const tool of ['build', 'vet'] as const) {
    const added = (await findings(dir, tool)).filter((line) => !known[tool].includes(line));
    list(`go ${tool} had ${known[tool].length} findings; new ones`, added);
  }
  list('Changed by a second run', (await promote(dir, flags)).files);
}

const [checkout, before, after, ...flags] = process.argv.slice(2);
if (!checkout || !before || !after) throw new Error(`Usage: ${USAGE}`);
await replay(checkout, before, after, flags).finally(removeFolders);
