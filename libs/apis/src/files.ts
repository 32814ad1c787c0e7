import { posix } from 'node:path';
import { findGoImports } from './go-imports';
import { Follower } from './kustomize/follow';
import {
  KUSTOMIZATION_FILES,
  readKustomization,
  type Kustomization,
} from './kustomize/kustomization';
import { isGenerated } from './off-limits';
import { readBytes, readSource, sourceOf } from './read';
import { joined, resultOfText, type TreeResult } from './report';
import { mayGrantExtensions } from './rules';
import { suspicion, type Target } from './target';
import { convertText } from './text';
import { Unreadable } from './yaml/unreadable';
import type { Source } from './yaml/source';

export interface FileSet {
  dir: string;
  /** Relative to `dir`, with forward slashes. */
  paths: string[];
  /** The paths that a person named: these are read whatever their name, and must be readable. */
  named: Set<string>;
  /** Report a generated file instead of converting it. */
  spareGenerated: boolean;
  /** Run no helm, and parse only files that may need a change, not those that may need a warning. */
  quick: boolean;
}

const MANIFEST_FILE = /\.(?:ya?ml|json)$/i;

/** Turns a file that cannot be read into a finding, so that it does not hold up the others. */
function unlessUnreadable<T>(
  work: () => T,
  results: Partial<TreeResult>[],
  isNamed = false,
): T | undefined {
  try {
    return work();
  } catch (error) {
    if (isNamed || !(error instanceof Unreadable)) throw error;
    results.push({ left: [error.finding] });
    return undefined;
  }
}

function isKustomization(path: string): boolean {
  return KUSTOMIZATION_FILES.includes(posix.basename(path));
}

/** The manifests in which something may be due. Most files are ruled out without being parsed. */
function suspectsIn(files: FileSet, target: Target, results: Partial<TreeResult>[]): Source[] {
  const isSuspect = suspicion(target.to);
  return files.paths.flatMap((path) => {
    const isNamed = files.named.has(path);
    if (path.endsWith('.go') || isKustomization(path)) return [];
    if (!isNamed && !MANIFEST_FILE.test(path)) return [];
    function read(): Source | undefined {
      const bytes = readBytes(files.dir, path);
      const text = bytes?.toString('latin1') ?? '';
      const matters = isNamed || isSuspect(text) || (!files.quick && mayGrantExtensions(text));
      return bytes && matters ? sourceOf(path, bytes) : undefined;
    }
    return unlessUnreadable(read, results, isNamed) ?? [];
  });
}

function convertManifest(source: Source, files: FileSet, target: Target): Partial<TreeResult> {
  const { path, text } = source;
  const thorough = files.named.has(path);
  if (files.spareGenerated && isGenerated(text)) {
    if (!suspicion(target.to)(text)) return {};
    const line = source.lineAt(Math.max(0, text.search(/apiVersion.*v\d(?:alpha|beta)\d/)));
    const reason = `This generated file uses an API that ${target.to} does not serve. Change its source or its generator, and generate it again.`;
    return { left: [{ path, line, reason }] };
  }
  return resultOfText(path, text, convertText(text, { ...target, path, thorough }));
}

/** Those in the set, and those beside or just above a named file, which may be one's patch. */
function kustomizationsOf(
  files: FileSet,
  results: Partial<TreeResult>[],
): Map<string, Kustomization> {
  const nearby = [...files.named].flatMap((path) =>
    ['..', '../..'].flatMap((up) => KUSTOMIZATION_FILES.map((name) => posix.join(path, up, name))),
  );
  const found = new Map<string, Kustomization>();
  for (const path of new Set([...files.paths.filter(isKustomization), ...nearby])) {
    function read(): void {
      const source = readSource(files.dir, path);
      if (source && /^(?:patches|vars|replacements)|^\s*\{/m.test(source.text)) {
        found.set(path, readKustomization(source));
      }
    }
    unlessUnreadable(read, results, files.named.has(path));
  }
  return found;
}

function followKustomizations(
  kustomizations: Map<string, Kustomization>,
  files: FileSet,
  objects: TreeResult,
  target: Target,
): Partial<TreeResult> {
  const sources = new Map<string, Source | undefined>();
  const included = new Set(files.paths);
  const follower = new Follower(objects, target, (path) => {
    if (!sources.has(path) && included.has(path)) sources.set(path, readSource(files.dir, path));
    return sources.get(path);
  });
  const unreadable: Partial<TreeResult>[] = [];
  for (const [path, { patches, picks }] of kustomizations) {
    // Of a kustomization outside the set, only the patch files that are in the set may change.
    const own = included.has(path)
      ? { patches, picks }
      : { patches: patches.filter(({ file, target }) => file && !target), picks: [] };
    unlessUnreadable(() => follower.follow(own), unreadable);
  }
  return joined([follower.result, ...unreadable]);
}

function findInGoFiles(files: FileSet, target: Target, results: Partial<TreeResult>[]): void {
  for (const path of files.paths.filter((name) => name.endsWith('.go'))) {
    const bytes = unlessUnreadable(() => readBytes(files.dir, path), []);
    if (!bytes || !/"k8s\.io\/\S*v\d(?:alpha|beta)\d"/.test(bytes.toString('latin1'))) continue;
    const source = unlessUnreadable(() => sourceOf(path, bytes), results);
    if (!source || (files.spareGenerated && isGenerated(source.text))) continue;
    results.push({ left: findGoImports(source, target) });
  }
}

/** Converts manifests, makes Kustomize follow them, and reports Go imports. Writes nothing. */
export function convertFiles(files: FileSet, target: Target): TreeResult {
  const results: Partial<TreeResult>[] = [];
  const suspects = suspectsIn(files, target, results);
  const isSuspect = suspicion(target.to);
  const isDue = files.named.size > 0 || suspects.some(({ text }) => isSuspect(text));
  const kustomizations = isDue
    ? kustomizationsOf(files, results)
    : new Map<string, Kustomization>();
  const patches = [...kustomizations.values()].flatMap((one) => one.patches);
  const patchFiles = new Set(patches.map(({ file }) => file));

  for (const source of suspects.filter(({ path }) => !patchFiles.has(path))) {
    const isNamed = files.named.has(source.path);
    // A file that only mentions the old group is not worth a finding if it cannot be read.
    const findings = isNamed || isSuspect(source.text) ? results : [];
    results.push(
      unlessUnreadable(() => convertManifest(source, files, target), findings, isNamed) ?? {},
    );
  }
  results.push(followKustomizations(kustomizations, files, joined(results), target));
  findInGoFiles(files, target, results);
  return joined(results);
}
