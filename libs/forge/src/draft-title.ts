/** Marks a draft on Gitea, and on GitHub where the repository's plan has no drafts. */
const DRAFT_PREFIX = /^(WIP:|\[WIP\])\s*/i;

export function writeTitle(title: string, draft: boolean): string {
  return draft ? `WIP: ${title}` : title;
}

export function readTitle(written: string): { title: string; draft: boolean } {
  return { title: written.replace(DRAFT_PREFIX, ''), draft: DRAFT_PREFIX.test(written) };
}
