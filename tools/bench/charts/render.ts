import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { writeWhole } from '@refit/files';
import { program, ROOT } from '@refit/testbed';
import { execa } from 'execa';

export const TARGET = '1.25';
export const VARIANTS = [[], ['--set', 'ingress.enabled=true']];

const CACHE = join(ROOT, '.cache', 'bench-charts');

function digestOf(chart: string, salt: unknown): string {
  const hash = createHash('sha256').update(JSON.stringify(salt));
  const files = readdirSync(chart, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  for (const file of files.sort()) hash.update(relative(chart, file)).update(readFileSync(file));
  return hash.digest('hex');
}

/** Undefined if helm fails. Cached by the chart's content; another `take` renders afresh. */
export async function render(
  chart: string,
  variant: string[],
  take = 0,
): Promise<string | undefined> {
  const cached = join(CACHE, digestOf(chart, [TARGET, variant, take]));
  if (!existsSync(cached)) {
    const args = ['template', chart, '--kube-version', `${TARGET}.0`, '--include-crds', ...variant];
    const { failed, stdout } = await execa(program('helm-3'), args, { reject: false });
    await writeWhole(cached, JSON.stringify(failed ? null : stdout));
  }
  return (JSON.parse(readFileSync(cached, 'utf8')) as string | null) ?? undefined;
}
