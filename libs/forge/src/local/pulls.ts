import { printable } from '@refit/model';
import type { MergeResult } from '../forge';
import type { MergeMethod } from '../merge-method';
import type { Branches } from './branches';
import type { LocalPull } from './ledger';

const GIT_NOISE = /^git \w+ failed:|^Updating .*$|^Aborting$/gm;

/** A pull request's branch against its base as it is now. */
interface Comparison {
  base: string;
  tree: string;
  conflicts: string[];
}

/** The commit that put `pull` on `base`, if its history shows one. */
async function mergeInHistory(
  branches: Branches,
  pull: LocalPull,
  base: string,
): Promise<string | undefined> {
  const begun = pull.mergeCommit;
  if (begun && (await branches.contains(base, begun))) return begun;
  if (await branches.contains(base, pull.head)) return branches.mergeOf(base, pull.head);
  return undefined;
}

/** Brings `pull` up to date with what people did to the branches. Compares it if it is still open. */
export async function refresh(
  branches: Branches,
  pull: LocalPull,
): Promise<Comparison | undefined> {
  if (pull.state !== 'open') return undefined;
  const tips = await branches.tips();
  const base = tips.get(pull.base);
  const tip = tips.get(pull.branch);
  // A branch that was reset to what the base had already is in the base, yet nothing was merged.
  const emptied = tip && tip !== pull.head && (await branches.contains(pull.baseTip, tip));
  if (!base || emptied || !(tip ?? (await branches.exists(pull.head)))) {
    pull.state = 'closed';
    return undefined;
  }
  pull.head = tip ?? pull.head;
  pull.baseTip = base;
  pull.mergeCommit = await mergeInHistory(branches, pull, base);
  if (!pull.mergeCommit) {
    const { tree, conflicts } = await branches.tryMerge(base, pull.head);
    // After a squash or a rebase by hand, the base has the changes but not the commits.
    const addsNothing = conflicts.length === 0 && tree === (await branches.treeOf(base));
    if (addsNothing && (await branches.changesFiles(base, pull.head))) pull.mergeCommit = base;
    else if (tip) return { base, tree, conflicts };
  }
  pull.state = pull.mergeCommit ? 'merged' : 'closed';
  return undefined;
}

/** `rebase` is done as a squash, which also keeps the history in one line. */
export async function mergePull(
  branches: Branches,
  pull: LocalPull,
  { base, tree, conflicts }: Comparison,
  method: MergeMethod,
  save: () => Promise<void>,
): Promise<MergeResult> {
  if (pull.draft) return { result: 'not-yet', reason: 'The pull request is a draft' };
  if (conflicts.length > 0) {
    const reason = `It conflicts with ${pull.base} in ${conflicts.join(', ')}`;
    return { result: 'not-yet', reason };
  }
  const commit =
    method === 'merge'
      ? await branches.commit(tree, [base, pull.head], `Merge ${pull.branch}\n\n${pull.title}`)
      : await branches.commit(tree, [base], pull.title);
  pull.mergeCommit = commit;
  await save();
  try {
    await branches.advance(pull.base, commit);
  } catch (error) {
    const words = printable((error as Error).message).replace(GIT_NOISE, '');
    const reason = `Git will not move ${pull.base}: ${words.replace(/\s+/g, ' ').trim()}`;
    return { result: 'not-yet', reason };
  }
  pull.state = 'merged';
  return { result: 'merged' };
}
