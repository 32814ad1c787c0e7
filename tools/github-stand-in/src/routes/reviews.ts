import { found, Refusal } from '../refusal';
import { nextId, timestamp, type User } from '../state';
import { deliver } from '../webhooks';
import { pullIn, pullView } from './pulls';
import { created, inRepo, ok, paged, type RepoCall, type Reply, type Routes } from './route';

const STATES: Record<string, string> = {
  APPROVE: 'APPROVED',
  REQUEST_CHANGES: 'CHANGES_REQUESTED',
  COMMENT: 'COMMENTED',
};

function create(call: RepoCall<{ event?: string; body?: string; commit_id?: string }>): Reply {
  const pull = pullIn(call);
  const { user } = call.caller;
  const { event = '', body = '', commit_id = pull.head } = call.body;
  if (user === pull.user && (event === 'APPROVE' || event === 'REQUEST_CHANGES')) {
    const verb = event === 'APPROVE' ? 'approve' : 'request changes on';
    throw new Refusal(422, 'Unprocessable Entity', [
      `Review Can not ${verb} your own pull request`,
    ]);
  }
  const state = STATES[event] ?? 'PENDING';
  const review = {
    id: nextId(),
    user,
    body,
    state,
    commit_id,
    submitted_at: event ? timestamp() : undefined,
  };
  pull.reviews.push(review);
  if (event)
    deliver(call.repo, 'pull_request_review', {
      action: 'submitted',
      pull_request: { number: pull.number },
    });
  return ok(review);
}

/** A pending review shows only to its author. */
function list(call: RepoCall): Reply {
  const reviews = pullIn(call).reviews.filter(
    ({ state, user }) => state !== 'PENDING' || user === call.caller.user,
  );
  return paged(call.query, reviews);
}

function dismiss(call: RepoCall): Reply {
  const { number, reviews } = pullIn(call);
  const review = found(reviews.find(({ id }) => id === Number(call.params.review_id)));
  review.state = 'DISMISSED';
  deliver(call.repo, 'pull_request_review', { action: 'dismissed', pull_request: { number } });
  return ok(review);
}

/** Repositories here belong to people, so no team is a collaborator. */
function request(call: RepoCall<{ reviewers?: string[]; team_reviewers?: string[] }>): Reply {
  const pull = pullIn(call);
  const { reviewers = [], team_reviewers: teams = [] } = call.body;
  if (reviewers.includes(pull.user.login)) {
    throw new Refusal(422, 'Review cannot be requested from pull request author.');
  }
  if (teams.length > 0 || reviewers.some((login) => !call.repo.collaborators.has(login))) {
    throw new Refusal(422, 'Reviews may only be requested from collaborators.');
  }
  const users: User[] = reviewers.map((login) => found(call.state.users.get(login)));
  pull.reviewers = [...new Set([...pull.reviewers, ...users])];
  return created(pullView(call.repo, pull));
}

export const reviewRoutes: Routes = {
  'pulls/create-review': inRepo('read', 'pull_requests', create),
  'pulls/list-reviews': inRepo('read', 'pull_requests', list),
  'pulls/dismiss-review': inRepo('write', 'pull_requests', dismiss),
  'pulls/request-reviewers': inRepo('write', 'pull_requests', request),
};
