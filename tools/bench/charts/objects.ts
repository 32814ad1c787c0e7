import { convertText } from '@refit/apis';
import { parseAllDocuments } from 'yaml';
import { TARGET } from './render';

export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata?: { name?: string; namespace?: string };
  items?: KubeObject[];
}

export function objectsIn(rendering: string): KubeObject[] {
  return parseAllDocuments(rendering, { uniqueKeys: false, merge: true, logLevel: 'silent' })
    .map((document) => document.toJS() as KubeObject | null)
    .flatMap((object) => (object?.kind === 'List' ? (object.items ?? []) : (object ?? [])))
    .filter(({ kind }) => kind);
}

/** The conversion of a rendering as a plain manifest. */
export function converted(rendering: string): KubeObject[] {
  return objectsIn(convertText(rendering, { to: TARGET }).text);
}

/** The paths at which two values differ. */
export function differences(a: unknown, b: unknown, path = ''): string[] {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b ? [] : [path];
  return [...new Set([...Object.keys(a), ...Object.keys(b)])].flatMap((key) =>
    differences(Reflect.get(a, key), Reflect.get(b, key), `${path}/${key}`),
  );
}
