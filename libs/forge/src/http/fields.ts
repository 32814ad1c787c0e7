import type { Comment } from '@refit/model';
import * as z from 'zod';
import type { Issue } from '../forge';

// What GitHub's and Gitea's replies have in common.

/** In UTC, so that times compare as text. Gitea gives them in the server's zone. */
export const time = z.iso.datetime({ offset: true }).transform((at) => new Date(at).toISOString());

/** The web editor saves line breaks as CRLF. */
export const text = z
  .string()
  .nullish()
  .transform((body) => (body ?? '').replaceAll('\r\n', '\n'));

/** Empty for a deleted account, or a team. */
export const login = z
  .object({ login: z.string().optional() })
  .nullish()
  .transform((user) => user?.login ?? '');

export const named = z.object({ name: z.string() });

export const issue = z
  .object({
    number: z.number(),
    html_url: z.string(),
    state: z.enum(['open', 'closed']),
    body: text,
    user: login,
    pull_request: z.unknown().optional(),
  })
  .transform(({ number, html_url, state, body, user, pull_request }) => ({
    author: user,
    isPullRequest: Boolean(pull_request),
    issue: { number, url: html_url, state, body } satisfies Issue,
  }));

export const comment = z
  .object({ id: z.number(), user: login, body: text, created_at: time, updated_at: time })
  .transform(({ id, user, body, created_at, updated_at }): Comment => ({
    id,
    author: user,
    body,
    edited: updated_at !== created_at,
    at: created_at,
  }));

export function sameName(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

/** The newest of `listed` that is an issue by `author` and holds `marker`. */
export function markedIssue(
  listed: z.infer<typeof issue>[],
  author: string,
  marker: string,
): Issue | undefined {
  return listed
    .filter((each) => !each.isPullRequest && each.author === author)
    .map((each) => each.issue)
    .sort((one, other) => other.number - one.number)
    .find(({ body }) => body.includes(marker));
}
