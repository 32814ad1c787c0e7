// An entry of its own, so that a repository without refit.yaml loads no schema.
export { parseConfig } from './parse';
export { jsonSchema } from './schema';
