import { resolve } from 'node:path';
import { joined, unsureOf, type TreeResult } from '../report';
import type { Target } from '../target';
import { Template } from '../template/syntax';
import { NeedsPerson, Source, spliced } from '../yaml/source';
import { Chart } from './chart';
import { editChart, type ChartEdits, type Limits } from './edits';
import { archivesOf, leftovers } from './leftovers';
import { loadChart, type ChartFiles } from './load';
import { findVanishing } from './vanishing';

export interface ChartOptions {
  dir: string;
  target: Target;
  mayChange(path: string): boolean;
  /** The path of helm, to prove the result with. */
  helm?: string;
}

function parseChart(files: ChartFiles, target: Target): Chart {
  const [templates = [], borrowed = []] = [files.templates, files.borrowed].map((sources) =>
    sources.map((source) => new Template(source)),
  );
  return new Chart(templates, borrowed, files.values, target.to);
}

/** First brings back the objects that the target would not render, where they can then be converted. */
function editFiles(files: ChartFiles, target: Target, limits: Limits): ChartEdits {
  const chart = parseChart(files, target);
  const vanishing = chart.templates
    .filter(({ source }) => limits.mayChange(source.path))
    .flatMap((template) => findVanishing(template, chart.evaluator, target));
  if (vanishing.length === 0) return editChart(chart, target, limits);

  const templates = files.templates.map((source) => {
    const remedies = vanishing.map(({ remedy }) => remedy).filter((one) => one.source === source);
    return new Source(source.path, spliced(source, remedies));
  });
  const edits = editChart(parseChart({ ...files, templates }, target), target, limits);
  const isCured = vanishing.every(
    ({ remedy: { source } }) =>
      edits.files.some(({ path }) => path === source.path) &&
      !edits.left.some(({ path }) => path === source.path),
  );
  if (!isCured) {
    const plain = editChart(chart, target, limits);
    return { ...plain, left: [...plain.left, ...vanishing.map(({ note }) => unsureOf(note))] };
  }
  const originals = new Map(files.templates.map(({ path, text }) => [path, text]));
  const changes = edits.files.map((file) => ({
    ...file,
    before: originals.get(file.path) ?? file.before,
  }));
  return { ...edits, files: changes };
}

async function editAndProve(
  files: ChartFiles,
  options: ChartOptions,
): Promise<Partial<TreeResult>[]> {
  const { dir, target, mayChange, helm } = options;
  const { folder } = files;
  const excluded = new Map<string, string>();
  let edits = editFiles(files, target, { mayChange, excluded });
  const isSettled =
    edits.files.length + edits.undecided.length + archivesOf(dir, folder).length === 0;
  if (!helm || isSettled) return [edits, { warnings: edits.undecided }];

  const [{ Workbench }, { Prover }] = await Promise.all([import('./helm'), import('./proof')]);
  const bench = await Workbench.open(helm, resolve(dir, folder), target.to);
  try {
    const prover = new Prover(bench, folder, target);
    let proof = await prover.prove(edits);
    while (proof.failures.size > 0) {
      for (const [path, reason] of proof.failures) excluded.set(path, reason);
      edits = editFiles(files, target, { mayChange, excluded });
      proof = await prover.prove(edits);
    }
    const shown = new Set(proof.rendered.map(({ template }) => folder + template));
    const warnings = edits.undecided.filter(({ path }) => !shown.has(path));
    if (proof.obstacle && edits.files.length > 0) {
      const reason = `The conversion is unproved: helm cannot render the chart as it was (${proof.obstacle}).`;
      warnings.push({ path: `${folder}Chart.yaml`, line: 1, reason });
    }
    return [edits, { warnings, left: leftovers(proof.rendered, edits, folder, options) }];
  } finally {
    await bench.close();
  }
}

/** Converts the templates of the chart in `folder`. Throws Unreadable for a chart that is broken. */
export async function convertChart(folder: string, options: ChartOptions): Promise<TreeResult> {
  const hasArchives = options.helm !== undefined && archivesOf(options.dir, folder).length > 0;
  const files = loadChart(options.dir, folder, options.target.to, !hasArchives);
  try {
    return joined(files ? await editAndProve(files, options) : []);
  } catch (error) {
    if (!(error instanceof NeedsPerson)) throw error;
    return joined([{ left: [unsureOf({ at: error.at, reason: error.message })] }]);
  }
}
