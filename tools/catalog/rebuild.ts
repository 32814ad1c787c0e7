// Brings the bundled catalog up to date by the code of `refit catalog update`.
// Usage: npx tsx tools/catalog/rebuild.ts [OUTPUT]
import { fileURLToPath } from 'node:url';
import { bundledCatalog } from '@refit/catalog';
import { askSources } from '@refit/catalog/policy';
import { writeWhole } from '@refit/files';
import { messageOf } from '@refit/model';
import { format, resolveConfig } from 'prettier';

const BUNDLED = fileURLToPath(new URL('../../libs/catalog/src/bundled.json', import.meta.url));

/** A release ships no catalog that is current only in part, so one failure writes nothing. */
async function rebuild(output: string): Promise<void> {
  const { catalog, sources } = await askSources(bundledCatalog);
  const problems = sources.flatMap(({ title, problem }) => (problem ? `${title}: ${problem}` : []));
  if (problems.length > 0) throw new Error([...problems, 'Nothing was written.'].join('\n'));
  const style = { ...(await resolveConfig(BUNDLED)), parser: 'json' };
  await writeWhole(output, await format(JSON.stringify(catalog, null, 2), style));
  console.log(`Wrote ${output}, as of ${catalog.asOf}.`);
}

await rebuild(process.argv[2] ?? BUNDLED).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
