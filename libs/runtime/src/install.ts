import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isOffline } from '@refit/catalog';
import { refitHome } from '@refit/files';
import { messageOf, RefitError } from '@refit/model';
import { execa } from 'execa';
import which from 'which';

const VERSION = '1.7.0';

async function fromConda(prefix: string): Promise<void> {
  const channel = ['--override-channels', '-c', 'conda-forge'];
  await execa('micromamba', [
    'create',
    '-y',
    '-q',
    '--no-deps',
    '-p',
    prefix,
    ...channel,
    `temporalio-cli=${VERSION}`,
  ]);
}

async function fromTemporal(prefix: string): Promise<void> {
  const arch = process.arch === 'x64' ? 'amd64' : process.arch;
  const reply = await fetch(
    `https://temporal.download/cli/archive/v${VERSION}?platform=${process.platform}&arch=${arch}`,
  );
  if (!reply.ok) throw new Error(`${reply.url} answered ${reply.status}.`);
  const bin = join(prefix, 'bin');
  await mkdir(bin, { recursive: true });
  await execa('tar', ['-xzf', '-', '-C', bin], {
    input: new Uint8Array(await reply.arrayBuffer()),
  });
}

/** Temporal's command line: from PATH, or installed once into `REFIT_HOME`. */
export async function temporalProgram(): Promise<string> {
  const onPath = await which('temporal', { nothrow: true });
  if (onPath) return onPath;
  const root = join(refitHome(), 'programs');
  const file = join(root, `temporal-${VERSION}`);
  if (existsSync(file)) return file;

  if (isOffline()) {
    throw new RefitError(
      'Temporal is not installed, and REFIT_OFFLINE is set.',
      'Put the `temporal` command on PATH, set TEMPORAL_ADDRESS, or unset REFIT_OFFLINE once.',
    );
  }
  console.error(`Installing Temporal ${VERSION} into ${root}`);
  await mkdir(root, { recursive: true });
  const scratch = await mkdtemp(join(root, 'install-'));
  const prefix = join(scratch, 'temporal');
  try {
    await ((await which('micromamba', { nothrow: true }))
      ? fromConda(prefix)
      : fromTemporal(prefix));
    await rename(join(prefix, 'bin', 'temporal'), file);
    return file;
  } catch (error) {
    throw new RefitError(
      `Temporal could not be installed: ${messageOf(error)}`,
      'Put the `temporal` command on PATH, or set TEMPORAL_ADDRESS.',
    );
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
