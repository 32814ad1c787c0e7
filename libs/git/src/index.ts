export { withMirror } from './cache';
export type { Author, CommitInfo, Mirror } from './mirror';
export { remoteTip, type Remote } from './remote';
export { gitAsUser, type GitOptions } from './run';
export { withWorkTree, type WorkTree } from './work-tree';
