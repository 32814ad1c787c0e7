import type { Editor } from '../yaml/editor';
import type { Node } from '../yaml/node';
import { NeedsPerson, type Position } from '../yaml/source';

const PRESERVE = 'x-kubernetes-preserve-unknown-fields';
const INT_OR_STRING = 'x-kubernetes-int-or-string';
const EMBEDDED = 'x-kubernetes-embedded-resource';
const NOT_IN_JUNCTORS = [
  'type',
  'description',
  'title',
  'default',
  'additionalProperties',
  'nullable',
];

/** Accepts and keeps anything, as a v1beta1 definition without a schema did. */
export const OPEN_SCHEMA = { type: 'object', [PRESERVE]: true };

function notStructural(at: Position, problem: string): NeedsPerson {
  return new NeedsPerson(at, `v1 needs a structural schema, but ${problem}. Rewrite the schema.`);
}

function junctorsOf(schema: Node): Node[] {
  const listed = ['allOf', 'anyOf', 'oneOf'].flatMap((key) => schema.each(key, '*'));
  return [...listed, ...schema.each('not')];
}

function propertiesOf(schema: Node): [string, Node][] {
  const fields = schema.each('properties').flatMap((properties) => properties.fields);
  return fields.map(({ key, value }) => [key, value]);
}

/** The one use of `type` in a junctor that v1 allows. */
function intOrStringChoices(schema: Node): Node[] {
  const choices = [...schema.each('anyOf', '*'), ...schema.each('allOf', '*', 'anyOf', '*')];
  const types = choices.map((choice) => choice.fields.length === 1 && choice.get('type')?.text);
  return types.toSorted().join() === 'integer,string' ? choices : [];
}

/** A junctor may only constrain what `outer` declares. */
function checkJunctor(junctor: Node, outer: Node | undefined, allowed: Node[]): void {
  if (allowed.includes(junctor)) return;
  if (!outer)
    throw notStructural(junctor, 'this is declared only inside allOf, anyOf, oneOf or not');
  const misplaced = junctor.fields.find(({ key }) => NOT_IN_JUNCTORS.includes(key));
  if (misplaced) {
    throw notStructural(misplaced, `${misplaced.key} is set inside allOf, anyOf, oneOf or not`);
  }
  for (const nested of junctorsOf(junctor)) checkJunctor(nested, outer, allowed);
  for (const items of junctor.each('items')) checkJunctor(items, outer.get('items'), allowed);
  for (const [key, property] of propertiesOf(junctor)) {
    checkJunctor(property, outer.get('properties', key), allowed);
  }
}

function checkRootMetadata(metadata: Node): void {
  const extra =
    metadata.fields.find(({ key }) => key !== 'type' && key !== 'properties') ??
    metadata.get('properties')?.fields.find(({ key }) => key !== 'name' && key !== 'generateName');
  if (extra) throw notStructural(extra, 'metadata may describe only name and generateName');
}

function visitProperties(schema: Node, edit: Editor, isRoot: boolean): void {
  const isResource = isRoot || schema.get(EMBEDDED)?.value === true;
  for (const [key, property] of propertiesOf(schema)) {
    if (isResource && key === 'metadata') {
      if (isRoot) checkRootMetadata(property);
      edit.fillIn(property, { type: 'object' });
    } else if (isResource && (key === 'apiVersion' || key === 'kind')) {
      edit.fillIn(property, { type: 'string' });
    } else {
      visit(property, edit, false);
    }
  }
}

function visit(schema: Node, edit: Editor, isRoot: boolean): void {
  if (schema.type !== 'map' && schema.included.length === 0) {
    throw notStructural(schema, 'this is not a single schema');
  }
  const choices = intOrStringChoices(schema);
  for (const junctor of junctorsOf(schema)) checkJunctor(junctor, schema, choices);
  const [first, second] = choices.map((choice) => choice.get('type'));
  // v1 accepts the two types only in this order.
  if (first?.text === 'string' && second) {
    edit.set(first, 'integer');
    edit.set(second, 'string');
  }
  visitProperties(schema, edit, isRoot);
  const values = schema.each('additionalProperties').filter(({ type }) => type === 'map');
  for (const child of [...schema.each('items'), ...values]) visit(child, edit, false);

  const type = schema.get('type')?.text;
  if (isRoot && type !== undefined && type !== 'object') {
    throw notStructural(schema, 'its root is not an object');
  }
  const before = schema.field('properties');
  if (choices.length > 0) edit.fillIn(schema, { [INT_OR_STRING]: true });
  else if (type === 'array')
    edit.fillIn(schema, { items: schema.get('items') ? undefined : { [PRESERVE]: true } });
  else if (type === 'object' || (type === undefined && !schema.get(INT_OR_STRING))) {
    edit.fillIn(schema, { [PRESERVE]: true }, { before });
  }
}

/** v1 prunes unknown fields at each object level that does not say otherwise; v1beta1 kept them. */
export function keepUnknownFields(schema: Node, edit: Editor): void {
  visit(schema, edit, true);
}
