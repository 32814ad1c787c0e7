import { Ajv, type ValidateFunction } from 'ajv';
import addFormats from 'ajv-formats';
import { jsonSchemaOf, resolve, type Operation, type Schema } from './description';

/** Any route can give these, though the description lists them for only some. */
const COMMON_STATUSES = [401, 403, 404];

const ajv = new Ajv({
  strict: false,
  logger: false,
  validateSchema: false,
  inlineRefs: false,
  code: { optimize: false },
});
addFormats(ajv);
const registered = new Set<string>();
const validators = new WeakMap<Schema, ValidateFunction>();

/** OpenAPI 3.0's dialect as JSON Schema. A component is registered when it is first named. */
function translate(schema: Schema): object {
  if (schema.$ref) {
    const id = schema.$ref.replace('#/components/schemas/', '');
    if (!registered.has(id)) {
      registered.add(id);
      ajv.addSchema(translate(resolve(schema)), id);
    }
    return { $ref: id };
  }
  const { nullable, properties, additionalProperties: others, items, allOf, anyOf, oneOf } = schema;
  const translated = {
    ...schema,
    nullable: undefined,
    properties:
      properties &&
      Object.fromEntries(Object.entries(properties).map(([name, each]) => [name, translate(each)])),
    additionalProperties: typeof others === 'object' ? translate(others) : others,
    items: items && translate(items),
    allOf: allOf?.map(translate),
    anyOf: anyOf?.map(translate),
    oneOf: oneOf?.map(translate),
  };
  return nullable ? { if: { type: 'null' }, else: translated } : translated;
}

/** Compiles a schema on first use: the whole description would take minutes. */
export function problemsWith(schema: Schema, value: unknown, label: string): string[] {
  const validate = validators.get(schema) ?? ajv.compile(translate(schema));
  validators.set(schema, validate);
  return validate(value) ? [] : [ajv.errorsText(validate.errors, { dataVar: label })];
}

function propertyNames(schema: Schema): string[] {
  const { properties = {}, allOf = [], anyOf = [], oneOf = [] } = resolve(schema);
  return [...Object.keys(properties), ...[...allOf, ...anyOf, ...oneOf].flatMap(propertyNames)];
}

function queryProblems(operation: Operation, query: URLSearchParams): string[] {
  const parameters = (operation.parameters ?? [])
    .map(resolve)
    .filter((each) => each.in === 'query');
  return [...query].flatMap(([name, text]) => {
    const schema = parameters.find((each) => each.name === name)?.schema;
    if (!schema) return [`there is no query parameter ${name}`];
    return problemsWith(schema, schema.type === 'integer' ? Number(text) : text, name);
  });
}

function bodyProblems({ requestBody }: Operation, body: unknown): string[] {
  const schema = jsonSchemaOf(requestBody);
  if (body === undefined) return requestBody?.required ? ['the body is missing'] : [];
  if (!schema) return ['it takes no body'];
  const known = propertyNames(schema);
  const unknown = Object.keys(body ?? {}).filter((name) => !known.includes(name));
  return [
    ...unknown.map((name) => `there is no body field ${name}`),
    ...problemsWith(schema, body, 'body'),
  ];
}

/** Stricter than GitHub, which ignores a parameter or field that it does not know. */
export function requestProblems(
  operation: Operation,
  query: URLSearchParams,
  body: unknown,
): string[] {
  return [...queryProblems(operation, query), ...bodyProblems(operation, body)];
}

export function replyProblems(operation: Operation, status: number, body: unknown): string[] {
  const response = operation.responses[status];
  if (!response) return COMMON_STATUSES.includes(status) ? [] : [`it never answers ${status}`];
  const schema = jsonSchemaOf(response);
  return schema ? problemsWith(schema, body, 'reply') : [];
}
