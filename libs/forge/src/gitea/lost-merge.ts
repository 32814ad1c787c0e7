// Gitea pushes a merge first and records it afterwards, in a git hook. If the caller hangs up in
// between, the base has the commit, the pull request stays open, and it can be merged again.

/** It ends the body, where no text from a repository stands. */
const CLOSED_AS_MERGED = /\n<!-- refit merged ([\da-f]{40,64}) -->\s*$/;

/** A line in the message of the commit that merges `head`, by which git shows that merge. */
export function mergeTrailer(head: string): string {
  return `Refit-Merges: ${head}`;
}

/** The body for a pull request that Gitea can only be told to close. */
export function withMergeNote(body: string, commit: string): string {
  const note = `**This was merged**, as ${commit}. Gitea did not record that, so Refit closed it.`;
  return `${body}\n\n${note}\n<!-- refit merged ${commit} -->`;
}

export function notedMerge(body: string): string | undefined {
  return CLOSED_AS_MERGED.exec(body)?.[1];
}
