import { isMap, isNode, isScalar, isSeq, parseDocument, type YAMLMap } from 'yaml';
import { outlineAt, usesOf, assignedIn } from './inline';
import type { Document, Reading, Setting } from './reader';

/** Larger documents are schemas and dumps. Their indentation tells enough, at far less cost. */
const MAX_PARSED = 100_000;
const TEMPLATE_LINE = /^[ \t]*(?:\{\{.*\}\}|\{%.*%\})[ \t]*$/gm;
const TEMPLATE_ACTION = /\{\{.*?\}\}/g;
const SENTENCES = /^(?:description|message|summary|title|help|body|text|doc)$/i;

/** A field that says what its neighbours are about, as `repository` does for `tag`. */
const IDENTITIES = [
  'uses',
  'repository',
  'repo',
  'image',
  'depName',
  'matchDepNames',
  'matchPackageNames',
  'chart',
  'kind',
  'name',
  'key',
];
const KNOWN_BY_IDENTITY =
  /^(?:value|default|tag|newTag|ref|with|spec|metadata|(?:allowed)?versions?)$/i;

interface Part {
  start: number;
  text: string;
  root?: unknown;
}

function holds(node: unknown, offset: number): boolean {
  return isNode(node) && !!node.range && node.range[0] <= offset && offset < node.range[1];
}

function textOf(node: unknown): string | undefined {
  if (isSeq(node)) return textOf(node.items[0]);
  return isScalar(node) ? node.source : undefined;
}

function identityOf(map: YAMLMap): string | undefined {
  return IDENTITIES.map((key) => textOf(map.get(key, true))).find(Boolean);
}

function fieldsOf(map: YAMLMap): string {
  return map.items
    .map(({ key, value }) => `${textOf(key)}: ${textOf(value)?.slice(0, 200) ?? ''}`)
    .join('\n');
}

function descend(node: unknown, offset: number, outer: Setting): Setting {
  if (isSeq(node))
    return descend(
      node.items.find((item) => holds(item, offset)),
      offset,
      outer,
    );
  if (!isMap(node)) return outer;
  const pair = node.items.find(({ value }) => holds(value, offset));
  if (!pair) return outer;
  const key = textOf(pair.key) ?? '';
  const identity = KNOWN_BY_IDENTITY.test(key) ? identityOf(node) : undefined;
  return descend(pair.value, offset, {
    role: SENTENCES.test(key) && isScalar(pair.value) ? 'prose' : 'value',
    names: [key, ...(identity ? [identity] : []), ...outer.names],
    notes: fieldsOf(node),
  });
}

/** Template actions become filler of the same length, so that the rest parses in place. */
function withoutTemplates(text: string): string {
  return text
    .replace(TEMPLATE_LINE, (line) => ' '.repeat(line.length))
    .replace(TEMPLATE_ACTION, (action) => '_'.repeat(action.length));
}

function partsOf(text: string): Part[] {
  const starts = [0, ...[...text.matchAll(/^---/gm)].map(({ index }) => index)];
  return starts.map((start, at) => ({ start, text: text.slice(start, starts[at + 1]) }));
}

/** YAML and JSON. Only the documents that hold a version are parsed. */
export function readYaml({ lines }: Document): Reading {
  const parts = partsOf(lines.text);
  const reading: Reading = { settingAt };

  function parse(part: Part): unknown {
    const parsed = parseDocument(withoutTemplates(part.text), {
      uniqueKeys: false,
      prettyErrors: false,
      schema: 'failsafe',
    });
    const [error] = parsed.errors;
    const isTemplate = /\{[{%]|\$[{(]|<%|^\s*(?:\/\/|\.\.\.)/m.test(part.text);
    if (error && !isTemplate) reading.brokenAt ??= lines.lineOf(part.start + error.pos[0]);
    return parsed.contents;
  }

  function plainSettingAt(offset: number): Setting {
    const part = parts.findLast(({ start }) => start <= offset);
    if (!part || part.text.length > MAX_PARSED)
      return { role: 'value', names: outlineAt(lines, offset) };
    part.root ??= parse(part);
    return descend(part.root, offset - part.start, { role: 'value', names: [] });
  }

  function settingAt(offset: number): Setting {
    const setting = plainSettingAt(offset);
    const key = setting.names.find((name) => !/^(?:default|value|options)$/.test(name));
    const variable = assignedIn(lines.before(offset)) ?? key;
    return { ...setting, uses: usesOf(lines, variable, plainSettingAt) };
  }
  return reading;
}
