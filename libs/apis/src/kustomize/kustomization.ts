import { posix } from 'node:path';
import type { Node } from '../yaml/node';
import { parseStream } from '../yaml/parse';
import type { Source } from '../yaml/source';

export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** A patch is in a file, or inline in a scalar. */
export interface Patch {
  file?: string;
  inline?: Node;
  target?: Node;
}

/** A place that picks objects, with the dotted paths that it reads or writes in them. */
export interface FieldUse {
  selector: Node;
  fieldPaths: Node[];
}

export interface Kustomization {
  patches: Patch[];
  picks: FieldUse[];
}

function patchesOf(root: Node): Patch[] {
  const folder = posix.dirname(root.source.path);
  const entries = ['patches', 'patchesStrategicMerge', 'patchesJson6902'].flatMap((key) =>
    root.each(key, '*'),
  );
  return entries.map((entry) => {
    if (entry.text?.includes('\n')) return { inline: entry };
    const path = entry.text ?? entry.get('path')?.text;
    const file = path === undefined ? undefined : posix.join(folder, path);
    return { file, inline: entry.get('patch'), target: entry.get('target') };
  });
}

function picksOf(root: Node): FieldUse[] {
  function picks(owners: Node[], key: string, paths: string[]): FieldUse[] {
    return owners.flatMap((owner) =>
      owner.each(key).map((selector) => ({ selector, fieldPaths: owner.each(...paths) })),
    );
  }
  const replacements = root.each('replacements', '*');
  const targets = root.each('replacements', '*', 'targets', '*');
  return [
    ...picks(root.each('vars', '*'), 'objref', ['fieldref', 'fieldpath']),
    ...picks(replacements, 'source', ['source', 'fieldPath']),
    ...picks(targets, 'select', ['fieldPaths', '*']),
    ...targets
      .flatMap((one) => one.each('reject', '*'))
      .map((selector) => ({ selector, fieldPaths: [] })),
  ];
}

export function readKustomization(source: Source): Kustomization {
  const roots = parseStream(source);
  return { patches: roots.flatMap(patchesOf), picks: roots.flatMap(picksOf) };
}
