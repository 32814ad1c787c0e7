export * from './built-in';
export { readDocument } from './document';
export * from './load';
export { parseConfig, type Config } from './parse';
export { pathMatcher } from './paths';
export { jsonSchema, type StepConfig } from './schema';
export { suggest } from './problem';
