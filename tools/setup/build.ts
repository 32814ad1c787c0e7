import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { build } from 'esbuild';

const manifest = JSON.parse(await readFile('package.json', 'utf8')) as {
  version: string;
  dependencies: Record<string, string>;
};

/** Bundles everything but `dependencies`, which hold native code or WebAssembly. */
async function buildCli(): Promise<void> {
  await build({
    entryPoints: { cli: 'apps/cli/src/main.ts' },
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: Object.keys(manifest.dependencies),
    // Bundled CommonJS packages expect `__filename` and `require`.
    define: { REFIT_VERSION: JSON.stringify(manifest.version), __filename: 'import.meta.filename' },
    banner: {
      js: "import { createRequire as bannerRequire } from 'node:module'; const require = bannerRequire(import.meta.url);",
    },
  });
}

/** esbuild resolves the workspace's paths; Temporal's slower bundler runs only on new code. */
async function buildWorkflows(): Promise<void> {
  const source = resolve('.cache/workflows.js');
  await build({
    entryPoints: ['workflows/src/index.ts'],
    outfile: source,
    bundle: true,
    format: 'esm',
    packages: 'external',
  });
  const hash = createHash('sha256')
    .update(await readFile(source))
    .update(JSON.stringify(manifest.dependencies));
  const cached = `.cache/workflows-${hash.digest('hex').slice(0, 16)}.js`;
  if (!existsSync(cached)) {
    const { bundleWorkflowCode, DefaultLogger } = await import('@temporalio/worker');
    const logger = new DefaultLogger('ERROR');
    await writeFile(cached, (await bundleWorkflowCode({ workflowsPath: source, logger })).code);
  }
  await writeFile('dist/workflow-bundle.js', await readFile(cached));
}

await rm('dist', { recursive: true, force: true });
await mkdir('dist');
await Promise.all([buildCli(), buildWorkflows()]);
