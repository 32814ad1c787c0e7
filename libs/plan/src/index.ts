export * from './promotion';
export * from './upgrade';
export { pathMatcher } from './claims';
