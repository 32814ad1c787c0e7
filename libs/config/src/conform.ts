import { Problem, suggest, type KeyPath } from './problem';
import type { JsonSchema } from './schema';

const NOTHING = /^(|~|null)$/i;
const YES = /^(true|yes|on)$/i;
const NO = /^(false|no|off)$/i;
const SHAPES: Record<string, string> = {
  array: 'a list',
  boolean: 'true or false',
  integer: 'a whole number',
  number: 'a number',
  object: 'a map of keys',
  string: 'text',
};

/** `signOff`, `sign-off` and `SIGN_OFF` are one word. */
function sameWord(a: unknown, b: string): boolean {
  return String(a).replace(/[-_]/g, '').toLowerCase() === b.replace(/[-_]/g, '').toLowerCase();
}

function alternativesOf(schema: JsonSchema): JsonSchema[] {
  return schema.anyOf?.flatMap(alternativesOf) ?? [schema];
}

function wordsOf(schema: JsonSchema): string[] {
  return (schema.enum ?? (schema.const === undefined ? [] : [schema.const])).map(String);
}

function fromText(text: string, { type, ...schema }: JsonSchema): unknown {
  if (type === 'boolean') return YES.test(text) || (NO.test(text) ? false : undefined);
  if (type === 'integer' || type === 'number') return /^-?[\d.]+$/.test(text) ? +text : undefined;
  if (type === 'object') return NOTHING.test(text) ? {} : undefined;
  if (type !== 'string') return undefined;
  const words = wordsOf(schema);
  return words.length > 0 ? words.find((word) => sameWord(word, text)) : text;
}

function fromMap(map: object, schema: JsonSchema, at: KeyPath): object {
  const known = Object.entries(schema.properties ?? {});
  const entries = new Map<string, unknown>();
  for (const [key, value] of Object.entries(map)) {
    const [name, inner] = known.find(([word]) => sameWord(word, key)) ?? [
      key,
      schema.additionalProperties,
    ];
    if (typeof inner !== 'object') {
      const keys = known.map(([word]) => word);
      throw new Problem([...at, key], `Unknown key "${key}".`, suggest(key, keys));
    }
    if (entries.has(name)) {
      throw new Problem([...at, key], `"${name}" is given twice.`, 'Remove one of them.');
    }
    const isLeftBlank = known.length > 0 && typeof value !== 'object' && NOTHING.test(value ?? '');
    if (!isLeftBlank) entries.set(name, conform(value, inner, [...at, key]));
  }
  return Object.fromEntries(entries);
}

function fromAny(value: unknown, schema: JsonSchema, at: KeyPath): unknown {
  if (typeof value !== 'object' || value === null) return fromText(String(value ?? ''), schema);
  if (!Array.isArray(value))
    return schema.type === 'object' ? fromMap(value, schema, at) : undefined;
  if (schema.type !== 'array') return undefined;
  return value.map((item, index) => conform(item, schema.items as JsonSchema, [...at, index]));
}

/**
 * Gives YAML that was read as plain text the types that `schema` asks for. So quotes and letter
 * case make no difference, and an unquoted 1.30 stays 1.30.
 */
export function conform(value: unknown, schema: JsonSchema, at: KeyPath = []): unknown {
  const alternatives = alternativesOf(schema);
  for (const alternative of alternatives) {
    const conformed = fromAny(value, alternative, at);
    if (conformed !== undefined) return conformed;
  }
  const words = alternatives.flatMap(wordsOf);
  const shapes = alternatives.map((one) => wordsOf(one).join(', ') || SHAPES[String(one.type)]);
  const message = `${at.join('.') || 'The file'} must be ${[...new Set(shapes)].join(' or ')}.`;
  if (words.length > 1) throw new Problem(at, message, suggest(String(value), words));
  const remedy = shapes.includes(SHAPES.string)
    ? 'Put quotes around text that holds ": " or starts with "{" or "[".'
    : 'Correct the value, and check its indentation.';
  throw new Problem(at, message, remedy);
}
