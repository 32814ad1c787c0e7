export * from './built-in';
export { readDocument } from './document';
export * from './load';
export { parseConfig, type Config, type StepConfig } from './parse';
export { pathMatcher } from './paths';
export { jsonSchema } from './schema';
export { suggest } from './problem';
