export type { FileChange, TreeResult } from './report';
export { convertStream } from './stream';
export type { Target } from './target';
export { convertText, type Finding } from './text';
export { convertPaths, convertTree } from './tree';
