import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** The part of an OpenAPI 3.0 schema that the stand-in looks at itself. */
export interface Schema {
  $ref?: string;
  type?: string;
  format?: string;
  nullable?: boolean;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
}

export interface Content {
  $ref?: string;
  required?: boolean;
  content?: Record<string, { schema: Schema }>;
}

interface Parameter {
  $ref?: string;
  name: string;
  in: string;
  schema: Schema;
  'x-multi-segment'?: boolean;
}

export interface Operation {
  operationId: string;
  parameters?: Parameter[];
  requestBody?: Content;
  responses: Record<string, Content>;
  'x-github': { enabledForGitHubApps: boolean };
}

export interface Match {
  operation: Operation;
  params: Record<string, string>;
}

const file = createRequire(import.meta.url).resolve(
  '@octokit/openapi/generated/api.github.com.json',
);
const description = JSON.parse(readFileSync(file, 'utf8')) as {
  paths: Record<string, Record<string, Operation>>;
  components: Record<string, Record<string, unknown>>;
};

export function resolve<T extends { $ref?: string }>(node: T): T {
  if (!node.$ref) return node;
  const [, , kind = '', name = ''] = node.$ref.split('/');
  return resolve(description.components[kind]?.[name] as T);
}

export function jsonSchemaOf(content: Content | undefined): Schema | undefined {
  return content && resolve(content).content?.['application/json']?.schema;
}

const PLACEHOLDER = /\{([^}]+)\}/g;

function toRoute(template: string, method: string, operation: Operation): Route {
  const names: string[] = [];
  const pattern = template.replace(PLACEHOLDER, (_, name: string) => {
    names.push(name);
    const parameter = operation.parameters?.map(resolve).find((each) => each.name === name);
    if (parameter?.['x-multi-segment']) return '(.+)';
    return parameter?.schema.type === 'integer' ? '(\\d+)' : '([^/]+)';
  });
  const literal = template.replace(PLACEHOLDER, '').length;
  return {
    method: method.toUpperCase(),
    pattern: new RegExp(`^${pattern}$`),
    names,
    literal,
    operation,
  };
}

interface Route {
  method: string;
  pattern: RegExp;
  names: string[];
  /** The length of its fixed text. Of two routes that match, the more specific wins. */
  literal: number;
  operation: Operation;
}

const routes = Object.entries(description.paths)
  .flatMap(([template, methods]) =>
    Object.entries(methods).map(([method, operation]) => toRoute(template, method, operation)),
  )
  .sort((one, other) => other.literal - one.literal);

export function findOperation(method: string, path: string): Match | undefined {
  const route = routes.find((each) => each.method === method && each.pattern.test(path));
  if (!route) return undefined;
  const values = route.pattern.exec(path)?.slice(1).map(decodeURIComponent) ?? [];
  const params = Object.fromEntries(route.names.map((name, index) => [name, values[index] ?? '']));
  return { operation: route.operation, params };
}
