// Installs every program that the tests use, once, into `.tools/`.
import { existsSync } from 'node:fs';
import { chmod, mkdir, rename, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { CONDA_PROGRAMS, program, TOOLS } from '@refit/testbed';
import { execa } from 'execa';
import which from 'which';

const CONTROLLER_GEN = 'sigs.k8s.io/controller-tools/cmd/controller-gen@v0.19.0';
const MICROMAMBA_RELEASE =
  'https://github.com/mamba-org/micromamba-releases/releases/latest/download';
const MICROMAMBA_PLATFORMS: Record<string, string> = {
  'linux-x64': 'linux-64',
  'linux-arm64': 'linux-aarch64',
  'darwin-x64': 'osx-64',
  'darwin-arm64': 'osx-arm64',
};

const bin = join(TOOLS, 'bin');
process.env.PATH = [process.env.PATH, bin, join(TOOLS, 'go', 'bin')].join(delimiter);

async function ensureMicromamba(): Promise<void> {
  if (await which('micromamba', { nothrow: true })) return;
  const platform = MICROMAMBA_PLATFORMS[`${process.platform}-${process.arch}`];
  const url = `${MICROMAMBA_RELEASE}/micromamba-${platform}`;
  const reply = await fetch(url);
  if (!reply.ok) throw new Error(`${url} answered ${reply.status}. Put micromamba on PATH.`);
  const file = join(bin, 'micromamba');
  await writeFile(`${file}.part`, Buffer.from(await reply.arrayBuffer()));
  await chmod(`${file}.part`, 0o755);
  await rename(`${file}.part`, file);
}

async function install(prefix: string, ...specs: string[]): Promise<void> {
  await ensureMicromamba();
  console.error(`Installing ${specs.at(-1)}`);
  const channel = ['--override-channels', '-c', 'conda-forge'];
  await execa('micromamba', ['create', '-y', '-q', '-p', prefix, ...channel, ...specs]);
}

await mkdir(bin, { recursive: true });
for (const [name, { spec }] of Object.entries(CONDA_PROGRAMS)) {
  const file = program(name as keyof typeof CONDA_PROGRAMS);
  // These are self-contained Go binaries; their listed dependencies would only slow the set-up.
  if (!existsSync(file)) await install(dirname(dirname(file)), '--no-deps', spec);
}
if (!(await which('go', { nothrow: true }))) await install(join(TOOLS, 'go'), 'go-nocgo');
if (!existsSync(join(bin, 'controller-gen'))) {
  console.error(`Building ${CONTROLLER_GEN}`);
  await execa('go', ['install', CONTROLLER_GEN], { env: { GOBIN: bin } });
}
