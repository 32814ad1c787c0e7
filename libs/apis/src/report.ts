import type { Unsure } from '@refit/model';
import type { Converted, Finding, TextResult } from './text';
import type { Note } from './yaml/editor';

export interface FileChange {
  path: string;
  before: string;
  after: string;
}

/** What converting some files comes to. Each path is relative to the folder that was given. */
export interface TreeResult {
  files: FileChange[];
  converted: (Converted & { path: string })[];
  left: (Finding & Unsure)[];
  warnings: Unsure[];
}

export function unsureOf({ at: { source, start }, reason }: Note): Unsure {
  return { path: source.path, line: source.lineAt(start), reason };
}

export function resultOfText(path: string, before: string, result: TextResult): TreeResult {
  return {
    files: result.text === before ? [] : [{ path, before, after: result.text }],
    converted: result.converted.map((one) => ({ path, ...one })),
    left: result.left.map((one) => ({ path, ...one })),
    warnings: result.warnings.map((one) => ({ path, ...one })),
  };
}

function byPlace<T extends { path: string; line?: number }>(entries: T[]): T[] {
  const distinct = new Map(entries.map((entry) => [JSON.stringify(entry), entry]));
  return [...distinct.values()].sort((a, b) => {
    if (a.path !== b.path) return a.path < b.path ? -1 : 1;
    return (a.line ?? 0) - (b.line ?? 0);
  });
}

/** Joins results, in the order of their files and lines. */
export function joined(results: Partial<TreeResult>[]): TreeResult {
  return {
    files: byPlace(results.flatMap(({ files }) => files ?? [])),
    converted: byPlace(results.flatMap(({ converted }) => converted ?? [])),
    left: byPlace(results.flatMap(({ left }) => left ?? [])),
    warnings: byPlace(results.flatMap(({ warnings }) => warnings ?? [])),
  };
}
