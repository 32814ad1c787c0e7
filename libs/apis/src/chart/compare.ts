import type { Target } from '../target';
import { convertText } from '../text';
import { documentRanges, parseStream } from '../yaml/parse';
import { Source } from '../yaml/source';

/** One document of helm's output. */
export interface Rendered {
  /** Its template, relative to the chart. */
  template: string;
  text: string;
}

interface Mismatch {
  template: string;
  /** The dotted path of the first value that differs. */
  field: string;
}

const SOURCE_COMMENT = /^# Source: [^/]+\/(.*)/m;
const CHECKSUM = /^[\da-f]{64}$/;

export function splitRendering(text: string): Rendered[] {
  return documentRanges(text).flatMap(({ start, end }) => {
    const document = text.slice(start, end);
    const template = SOURCE_COMMENT.exec(document)?.[1];
    return template === undefined ? [] : [{ template, text: document.trimEnd() }];
  });
}

function dataOf(text: string): unknown {
  return parseStream(new Source('rendering', text))[0]?.toData();
}

function differences(a: unknown, b: unknown, path: string): string[] {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) {
    const areChecksums = CHECKSUM.test(String(a)) && CHECKSUM.test(String(b));
    return a === b || areChecksums ? [] : [path];
  }
  return [...new Set([...Object.keys(a), ...Object.keys(b)])].flatMap((key) =>
    differences(Reflect.get(a, key), Reflect.get(b, key), path ? `${path}.${key}` : key),
  );
}

function textsOf(documents: Rendered[], template: string): string[] {
  return documents.filter((one) => one.template === template).map(({ text }) => text);
}

/**
 * Where the new chart's rendering is neither the old one nor its conversion. `again` is a second
 * rendering of the old chart: what differs between the two is random, and does not count.
 */
export function mismatches(
  { old, again, fresh }: { old: Rendered[]; again?: Rendered[]; fresh: Rendered[] },
  target: Target,
): Mismatch[] {
  return [...new Set([...old, ...fresh].map(({ template }) => template))].flatMap((template) => {
    const [olds, news] = [textsOf(old, template), textsOf(fresh, template)];
    if (olds.length !== news.length) return [{ template, field: 'the number of objects' }];
    return olds.flatMap((text, i) => {
      if (text === news[i]) return [];
      const actual = dataOf(news[i] ?? '');
      const second = textsOf(again ?? old, template)[i] ?? text;
      const [converted, convertedAgain] = [text, second].map(
        (one) => convertText(one, target).text,
      );
      const fields = [
        [converted, convertedAgain],
        [text, second],
      ].map(([one = '', other = '']) => {
        const expected = dataOf(one);
        const random = one === other ? [] : differences(expected, dataOf(other), '');
        return differences(expected, actual, '').filter((field) => !random.includes(field));
      });
      const field = fields.every((list) => list.length > 0) ? fields[0]?.[0] : undefined;
      return field === undefined ? [] : [{ template, field }];
    });
  });
}
