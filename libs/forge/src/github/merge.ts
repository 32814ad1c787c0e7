import * as z from 'zod';
import type { MergeResult } from '../forge';
import { isRefusal } from '../http/errors';
import { allowedMethod, type MergeMethod } from '../merge-method';
import type { GitHubApi } from './api';
import { read } from './client';
import { toPullRequest, type Pull, type Settings } from './replies';
import type { BranchRules } from './rules';

const ENQUEUE = `mutation ($id: ID!, $head: GitObjectID!) {
  enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $head }) { clientMutationId }
}`;

const merged = z.object({ merged: z.literal(true) });

/** Why not to ask at all. It spares a write, and keeps an administrator's token within the rules. */
export function obstacleTo(pull: Pull, settings: Settings, rules: BranchRules): string | undefined {
  if (toPullRequest(pull).draft) return 'The pull request is a draft';
  if (pull.mergeable === false) return `It conflicts with ${pull.base.ref}`;
  // GitHub merges for an administrator, past the rules, without being asked to bypass them.
  if (!settings.permissions?.admin || rules.hasMergeQueue) return undefined;
  if (pull.mergeable === null) return 'GitHub is still checking whether it can be merged';
  if (pull.mergeable_state === 'behind')
    return `It must be brought up to date with ${pull.base.ref}`;
  if (pull.mergeable_state === 'blocked') return `The rules of ${pull.base.ref} are not met yet`;
  return undefined;
}

export function methodFor(
  wanted: MergeMethod,
  settings: Settings,
  rules: BranchRules,
): MergeMethod {
  return allowedMethod(wanted, {
    merge: rules.allows('merge') && settings.allow_merge_commit,
    squash: rules.allows('squash') && settings.allow_squash_merge,
    rebase: rules.allows('rebase') && settings.allow_rebase_merge,
  });
}

/** Through GraphQL, since Enterprise Server has no REST route to a merge queue. */
export async function enqueue(api: GitHubApi, pull: Pull): Promise<MergeResult> {
  try {
    await api.graphql(z.object({}), ENQUEUE, { id: pull.node_id, head: pull.head.sha });
  } catch (error) {
    if (!isRefusal(error, 422) || !/already.*queue/i.test(error.reason)) throw error;
  }
  return { result: 'queued' };
}

export async function mergeNow(
  api: GitHubApi,
  pull: Pull,
  method: MergeMethod,
): Promise<MergeResult> {
  const request = { ...api.at, pull_number: pull.number, sha: pull.head.sha, merge_method: method };
  try {
    await read(merged, api.rest.pulls.merge(request));
    return { result: 'merged' };
  } catch (error) {
    // A queue that branch protection asks for, unlike a ruleset's, shows only in this refusal.
    if (isRefusal(error, 405) && /merge queue/i.test(error.reason)) return enqueue(api, pull);
    throw error;
  }
}
