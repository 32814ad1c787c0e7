// Programs from conda-forge, in `.tools/`. Importing this puts them on PATH, after the machine's own.
import { chmod, mkdir, rename, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { TOOLS } from '@refit/testbed';
import { execa } from 'execa';
import which from 'which';

const MICROMAMBA_RELEASE =
  'https://github.com/mamba-org/micromamba-releases/releases/latest/download';
const MICROMAMBA_PLATFORMS: Record<string, string> = {
  'linux-x64': 'linux-64',
  'linux-arm64': 'linux-aarch64',
  'darwin-x64': 'osx-64',
  'darwin-arm64': 'osx-arm64',
};

export const bin = join(TOOLS, 'bin');
process.env.PATH = [process.env.PATH, bin, join(TOOLS, 'go', 'bin')].join(delimiter);

export async function ensureMicromamba(): Promise<void> {
  if (await which('micromamba', { nothrow: true })) return;
  const platform = MICROMAMBA_PLATFORMS[`${process.platform}-${process.arch}`];
  const url = `${MICROMAMBA_RELEASE}/micromamba-${platform}`;
  const reply = await fetch(url);
  if (!reply.ok) throw new Error(`${url} answered ${reply.status}. Put micromamba on PATH.`);
  await mkdir(bin, { recursive: true });
  const file = join(bin, 'micromamba');
  await writeFile(`${file}.part`, Buffer.from(await reply.arrayBuffer()));
  await chmod(`${file}.part`, 0o755);
  await rename(`${file}.part`, file);
}

export async function install(prefix: string, ...specs: string[]): Promise<void> {
  await ensureMicromamba();
  console.error(`Installing ${specs.at(-1)}`);
  const channel = ['--override-channels', '-c', 'conda-forge'];
  await execa('micromamba', ['create', '-y', '-q', '-p', prefix, ...channel, ...specs]);
}

export async function ensureGo(): Promise<void> {
  if (!(await which('go', { nothrow: true }))) await install(join(TOOLS, 'go'), 'go-nocgo');
}
