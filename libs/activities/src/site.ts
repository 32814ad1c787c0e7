import { connectForge, type Forge } from '@refit/forge';
import { withMirror, withWorkTree, type Author, type Mirror } from '@refit/git';
import { InputError, type Target } from '@refit/model';

/** A repository as the forge has it at this moment. */
export interface Site extends Target {
  forge: Forge;
  mirror: Mirror;
  author: Author;
  /** The commit at the tip of the base branch. */
  tip: string;
  /** Refit's branches and records for this base, by full name. */
  refs: Map<string, string>;
}

/** What git allows in a branch name, less a leading dash. */
const BAD_BRANCH = /^$|^[-./]|[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/[./]|[./]$|\.lock(\/|$)/u;

export function branchesOf(base: string, key: string): string {
  return `refit/${base}/${key}/`;
}

export function headRef(branch: string): string {
  return `refs/heads/${branch}`;
}

export async function withSite<T>(
  { repo, base }: Target,
  use: (site: Site) => Promise<T>,
): Promise<T> {
  if (BAD_BRANCH.test(base)) {
    throw new InputError(
      `${JSON.stringify(base)} is not a branch name.`,
      'Name an existing branch with --base.',
    );
  }
  const forge = await connectForge(repo);
  const [author, remote] = await Promise.all([forge.access(), forge.gitRemote()]);
  return withMirror(remote, async (mirror) => {
    const refs = await mirror.fetch([
      headRef(base),
      headRef(`refit/${base}/*`),
      `refs/refit/${base}/*`,
    ]);
    return use({ repo, base, forge, mirror, author, refs, tip: refs.get(headRef(base)) as string });
  });
}

/** Lends a throwaway checkout of the base branch. */
export function withBaseTree<T>(
  target: Target,
  use: (dir: string, site: Site) => Promise<T>,
): Promise<T> {
  return withSite(target, (site) =>
    withWorkTree(site.mirror, site.tip, ({ dir }) => use(dir, site)),
  );
}
