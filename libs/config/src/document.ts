import { InputError } from '@refit/model';
import { CST, isMap, isNode, isSeq, Lexer, LineCounter, parseDocument, type Node } from 'yaml';
import type { KeyPath } from './problem';

export const MAX_BYTES = 256 * 1024;
const MAX_ALIASES = 100;
const MAX_DEPTH = 20;

interface YamlDocument {
  value: unknown;
  /** The line of a key or item, or else of the nearest one above it that is written out. */
  lineOf(at: KeyPath): number;
}

export function tooLarge(path: string): InputError {
  return new InputError(
    `${path} is larger than ${MAX_BYTES / 1024} KB.`,
    'Move long commands into scripts.',
  );
}

/** The parser recurses, so depth is counted first on tokens: brackets, and `- - -` on a line. */
function refuseDeepNesting(text: string, path: string): void {
  let [line, brackets, dashes] = [1, 0, 0];
  for (const token of new Lexer().lex(text)) {
    const type = CST.tokenType(token);
    if (type === 'flow-seq-start' || type === 'flow-map-start') brackets++;
    if (type === 'flow-seq-end' || type === 'flow-map-end') brackets--;
    if (type === 'seq-item-ind' || type === 'explicit-key-ind') dashes++;
    if (type === 'newline') dashes = 0;
    line += token.split('\n').length - 1;
    if (brackets + dashes > MAX_DEPTH) {
      throw new InputError(`${path}:${line}: Nested over ${MAX_DEPTH} levels deep.`, 'Flatten it.');
    }
  }
}

function offsetOf(node: unknown, [key, ...rest]: KeyPath): number | undefined {
  if (key === undefined) return undefined;
  if (isSeq(node)) {
    const item = node.items[Number(key)];
    return offsetOf(item, rest) ?? (isNode(item) ? item.range?.[0] : undefined);
  }
  if (!isMap<Node>(node)) return undefined;
  const pair =
    node.items.find((item) => String(item.key) === key) ??
    node.items.find((item) => String(item.key).toLowerCase() === String(key).toLowerCase());
  return offsetOf(pair?.value, rest) ?? pair?.key.range?.[0];
}

/**
 * Reads YAML or JSON that a person wrote or saved. A scalar is text unless it is of one of `types`,
 * so an unquoted 1.30 never becomes the number 1.3.
 */
export function readDocument(
  source: string,
  path: string,
  types: ('null' | 'bool')[] = [],
): YamlDocument {
  if (Buffer.byteLength(source) > MAX_BYTES) throw tooLarge(path);
  // To the parser a lone CR is no line break, so a first comment would swallow the whole file.
  const text = source.replace(/\r\n?/g, '\n');
  refuseDeepNesting(text, path);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    schema: 'failsafe',
    customTags: types,
    merge: true,
    lineCounter,
    prettyErrors: false,
    logLevel: 'error',
  });
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    throw new InputError(
      `${path}:${lineCounter.linePos(fault.pos[0]).line}: ${fault.message}.`,
      'Correct the line. In YAML, use plain spaces, not tabs or no-break spaces, and put quotes around text with special characters.',
    );
  }
  try {
    return {
      value: document.toJS({ maxAliasCount: MAX_ALIASES }),
      lineOf: (at) => lineCounter.linePos(offsetOf(document.contents, at) ?? 0).line,
    };
  } catch (cause) {
    const alias = text.search(/(?<=[\s[,])\*\S/);
    throw new InputError(
      `${path}:${lineCounter.linePos(Math.max(alias, 0)).line}: ${(cause as Error).message}.`,
      `Put quotes around a glob that starts with "*", and use at most ${MAX_ALIASES} aliases.`,
      { cause },
    );
  }
}
