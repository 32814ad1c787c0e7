export * from './promotion';
export * from './upgrade';
export { readSmallFile } from './small-file';
