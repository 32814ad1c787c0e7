import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Minor } from '@refit/model';
import { execa } from 'execa';
import { parseDocument } from 'yaml';
import { successorsServed } from '../target';

const TIMEOUT_MS = 120_000;
/** A schema may refer to the network, and says nothing about APIs. */
const NOT_COPIED = ['.git', 'node_modules', 'values.schema.json'];

export type Rendering = { text: string } | { error: string };

function turnOn([key, ...rest]: string[], into: Record<string, unknown>): void {
  if (key === undefined) return;
  into[key] ??= rest.length === 0 ? true : Object.create(null);
  if (into[key] !== true) turnOn(rest, into[key] as Record<string, unknown>);
}

/** Dependencies that were never downloaded, or a range of versions, would keep helm from starting. */
function relax(chart: string): void {
  const folder = join(chart, 'charts');
  const present = existsSync(folder) ? readdirSync(folder) : [];
  for (const file of ['Chart.yaml', 'requirements.yaml'].map((name) => join(chart, name))) {
    if (!existsSync(file)) continue;
    const document = parseDocument(readFileSync(file, 'utf8'), {
      uniqueKeys: false,
      schema: 'failsafe',
    });
    const data = document.errors.length === 0 ? document.toJS() : undefined;
    if (!data) continue;
    const dependencies: { name: string }[] = Array.isArray(data.dependencies)
      ? data.dependencies
      : [];
    for (const [i, dependency] of [...dependencies.entries()].reverse()) {
      const isPresent = present.some((name) => name.startsWith(dependency?.name));
      if (!isPresent) document.deleteIn(['dependencies', i]);
    }
    if (dependencies.length === 0 && !data.kubeVersion) continue;
    document.delete('kubeVersion');
    overwrite(file, String(document));
  }
}

/** The copy may hold a link to the original, which must not be written through. */
function overwrite(file: string, text: string): void {
  rmSync(file, { force: true });
  writeFileSync(file, text);
}

/** A scratch copy of a chart, for helm to render. */
export class Workbench {
  private constructor(
    private readonly helm: string,
    private readonly scratch: string,
    private readonly to: Minor,
  ) {}

  static async open(helm: string, chart: string, to: Minor): Promise<Workbench> {
    const scratch = await mkdtemp(join(tmpdir(), 'refit-chart-'));
    const copy = join(scratch, 'chart');
    await cp(chart, copy, {
      recursive: true,
      filter: (path) => !NOT_COPIED.includes(basename(path)),
    });
    relax(copy);
    return new Workbench(helm, scratch, to);
  }

  /** `path` is relative to the chart. */
  put(path: string, text: string): void {
    overwrite(join(this.scratch, 'chart', path), text);
  }

  /** Renders with the default values, and with `switches` turned on. */
  async render(switches: string[][]): Promise<Rendering> {
    const values = Object.create(null);
    for (const path of switches) turnOn(path, values);
    const apis = successorsServed(this.to).join();
    const args = [
      'template',
      'chart',
      '--values=-',
      `--kube-version=${this.to}.0`,
      `--api-versions=${apis}`,
    ];
    const options = { cwd: this.scratch, input: JSON.stringify(values), timeout: TIMEOUT_MS };
    const { failed, stdout, stderr, shortMessage } = await execa(this.helm, args, {
      ...options,
      reject: false,
    });
    if (!failed) return { text: stdout };
    return { error: /^Error: (.*)/m.exec(stderr)?.[1] ?? shortMessage ?? 'helm failed' };
  }

  async close(): Promise<void> {
    await rm(this.scratch, { recursive: true, force: true });
  }
}
