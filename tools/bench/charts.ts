// Measures `refit convert` on a folder of Helm charts, which it leaves as it is.
// Usage: npx tsx tools/bench/charts.ts FOLDER
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { folder, pathWithPrograms, refit, removeFolders } from '@refit/testbed';
import { converted, differences, objectsIn, type KubeObject } from './charts/objects';
import { render, TARGET, VARIANTS } from './charts/render';
import { Judge } from './charts/server';
import { list, timed } from './figures';

interface Tally {
  rendered: Set<string>;
  due: Set<string>;
  remaining: Set<string>;
  broken: string[];
  unequal: string[];
  objects: Set<string>;
  refused: Set<string>;
}

const original = process.argv[2];
if (!original) throw new Error('Usage: charts.ts FOLDER');
const copy = folder();
cpSync(original, copy, { recursive: true });

/** A value that differs between two renderings of the old chart is random, and does not count. */
async function unexpected(
  chart: string,
  variant: string[],
  old: string,
  fresh: KubeObject[],
): Promise<string[]> {
  const [plain, expected] = [objectsIn(old), converted(old)];
  if (fresh.length !== plain.length) return ['the number of objects'];
  // An object that was left for a person must be as it was.
  const wanted = fresh.map((object, i) =>
    object.apiVersion === plain[i]?.apiVersion && object.apiVersion !== expected[i]?.apiVersion
      ? plain[i]
      : expected[i],
  );
  const found = differences(wanted, fresh);
  if (found.length === 0) return [];
  const random = differences(expected, converted((await render(chart, variant, 1)) ?? old));
  return found.filter((path) => !random.includes(path));
}

async function measure(name: string, variant: string[], judge: Judge, tally: Tally): Promise<void> {
  const chart = join(original as string, name);
  const old = await render(chart, variant);
  if (old === undefined) return;
  tally.rendered.add(name);
  const rendering = await render(join(copy, name), variant);
  if (rendering === undefined) return void tally.broken.push(name);

  const [before, after] = [objectsIn(old), objectsIn(rendering)];
  for (const path of await unexpected(chart, variant, old, after))
    tally.unequal.push(`${name} ${path}`);
  for (const [i, object] of after.entries()) {
    if (!(await judge.hasRemoved(before[i] ?? object))) continue;
    tally.due.add(name);
    if (await judge.hasRemoved(object)) {
      tally.remaining.add(name);
      continue;
    }
    const title = `${name} ${object.kind} ${object.metadata?.name}`;
    const objection = await judge.objection(object);
    tally.objects.add(title);
    if (objection) tally.refused.add(`${title}: ${objection}`);
  }
}

const args = ['convert', '.', '--to', TARGET, '--write', '--json'];
const [{ stdout }, time] = await timed(() =>
  refit(args, { cwd: copy, env: { PATH: pathWithPrograms() } }),
);
const result = JSON.parse(stdout) as Record<
  'files' | 'converted' | 'left' | 'warnings',
  { path: string; reason?: string }[]
>;

const tally: Tally = {
  rendered: new Set(),
  due: new Set(),
  remaining: new Set(),
  broken: [],
  unequal: [],
  objects: new Set(),
  refused: new Set(),
};
const names = readdirSync(original).filter((name) =>
  existsSync(join(original, name, 'Chart.yaml')),
);
const judge = await Judge.start();
try {
  for (const name of names)
    for (const variant of VARIANTS) await measure(name, variant, judge, tally);
} finally {
  await judge.stop();
  removeFolders();
}

const reported = [...result.left, ...result.warnings].filter(
  ({ reason }) => !reason?.startsWith('PodSecurityPolicy'),
);
console.log(
  `Converted ${result.converted.length} objects in ${result.files.length} files in ${time}`,
);
console.log(`Charts: ${names.length}; that render: ${tally.rendered.size}`);
console.log(`That rendered a removed API with a successor: ${tally.due.size}`);
console.log(`Of those, that now render none: ${tally.due.size - tally.remaining.size}`);
list('That still do', tally.remaining);
list(
  'Of those, unreported',
  [...tally.remaining].filter((name) => !reported.some(({ path }) => path.startsWith(`${name}/`))),
);
list('That no longer render', tally.broken);
list('Values that differ from the conversion of the old rendering', tally.unequal);
console.log(`Converted objects sent to a strict dry run: ${tally.objects.size}`);
list('Refused', tally.refused);
list(
  'Left because helm disproved them, or converted without its proof',
  reported
    .filter(({ reason }) => /: helm (?:shows|cannot)/.test(reason ?? ''))
    .map(({ path, reason }) => `${path}: ${reason}`),
);
