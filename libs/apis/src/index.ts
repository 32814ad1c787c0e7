export type { FileChange, TreeResult } from './report';
export { convertStream } from './stream';
export type { Target } from './target';
export { convertText, type Converted, type Finding, type TextResult } from './text';
export { convertPaths, convertTree } from './tree';
