// Installs every program that the tests use, once, into `.tools/`.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CONDA_PROGRAMS, program } from '@refit/testbed';
import { execa } from 'execa';
import { bin, ensureGo, install } from './conda';

const CONTROLLER_GEN = 'sigs.k8s.io/controller-tools/cmd/controller-gen@v0.19.0';

for (const [name, { spec }] of Object.entries(CONDA_PROGRAMS)) {
  const file = program(name as keyof typeof CONDA_PROGRAMS);
  // These are self-contained Go binaries; their listed dependencies would only slow the set-up.
  if (!existsSync(file)) await install(dirname(dirname(file)), '--no-deps', spec);
}
await ensureGo();
if (!existsSync(join(bin, 'controller-gen'))) {
  console.error(`Building ${CONTROLLER_GEN}`);
  await execa('go', ['install', CONTROLLER_GEN], { env: { GOBIN: bin } });
}
