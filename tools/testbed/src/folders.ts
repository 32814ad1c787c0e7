import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';

export type Files = Record<string, string | Uint8Array>;

const made: string[] = [];

/** A temporary folder holding `files`. It is removed when the test file ends. */
export function folder(files: Files = {}): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'refit-test-')));
  made.push(dir);
  writeFiles(dir, files);
  return dir;
}

export function removeFolders(): void {
  for (const dir of made.splice(0)) rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
}

/** A file that starts with `#!` is made executable. */
export function writeFiles(dir: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    const script = typeof content === 'string' && content.startsWith('#!');
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content, { mode: script ? 0o755 : 0o644 });
  }
}

export function read(dir: string, path: string): string {
  return readFileSync(join(dir, path), 'utf8');
}

export function git(dir: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=Maintainer', '-c', 'user.email=maintainer@example.com'];
  return execaSync('git', [...identity, '-c', 'commit.gpgSign=false', ...args], { cwd: dir })
    .stdout;
}

/** Writes `files`, commits everything, and returns the commit. */
export function commitFiles(dir: string, files: Files, message = 'Change files'): string {
  writeFiles(dir, files);
  git(dir, 'add', '--all');
  git(dir, 'commit', '--quiet', '--allow-empty', '--message', message);
  return git(dir, 'rev-parse', 'HEAD');
}

/** A temporary git repository with one commit on `main`. */
export function repository(files: Files = {}): string {
  const dir = folder();
  git(dir, 'init', '--quiet', '--initial-branch=main');
  commitFiles(dir, files, 'Start');
  return dir;
}
