import * as z from 'zod';
import { writeTitle } from '../draft-title';
import type { PullRequestChange } from '../forge';
import { unless } from '../http/errors';
import type { GitHubApi } from './api';
import { toPullRequest, type Pull } from './replies';

const TO_DRAFT = `mutation ($id: ID!) {
  convertPullRequestToDraft(input: { pullRequestId: $id }) { clientMutationId }
}`;
const TO_READY = `mutation ($id: ID!) {
  markPullRequestReadyForReview(input: { pullRequestId: $id }) { clientMutationId }
}`;

const done = z.object({});

/**
 * Makes `pull` a draft or ready, as `change` asks; only GraphQL can. Returns the title to write,
 * which carries the mark where GitHub will not make a draft.
 */
export async function settleDraft(
  api: GitHubApi,
  pull: Pull,
  change: PullRequestChange,
): Promise<string> {
  const now = toPullRequest(pull);
  const draft = change.draft ?? now.draft;
  const id = { id: pull.node_id };
  let shownByGitHub = pull.draft;
  if (draft && !now.draft) {
    shownByGitHub = (await unless([403, 422], api.graphql(done, TO_DRAFT, id))) !== undefined;
  } else if (!draft && pull.draft) {
    await api.graphql(done, TO_READY, id);
  }
  return writeTitle(change.title ?? now.title, draft && !shownByGitHub);
}
