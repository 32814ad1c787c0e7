import type { App, Caller, Level, Repository, State } from '../state';

export interface Call<Body = unknown> {
  state: State;
  caller: Caller;
  params: Record<string, string>;
  query: URLSearchParams;
  /** It has passed validation against the description. */
  body: Body;
}

export interface RepoCall<Body = unknown> extends Call<Body> {
  repo: Repository;
}

export type AppCall = Omit<Call, 'caller'> & { app: App };

export interface Reply {
  status: number;
  body?: unknown;
  /** Whether a list goes on after this page. */
  more?: boolean;
}

type Handler<C> = (call: C) => Reply | Promise<Reply>;

export type Route =
  | { for: 'app'; handle: Handler<AppCall> }
  | { for: 'account'; handle: Handler<Call<never>> }
  | { for: 'repository'; level: Level; permission: string; handle: Handler<RepoCall<never>> };

/** Routes by their `operationId` in the description. */
export type Routes = Record<string, Route>;

/** A person needs `level` in the repository, and an App needs `permission`. */
export function inRepo<Body>(
  level: Level,
  permission: string,
  handle: Handler<RepoCall<Body>>,
): Route {
  return { for: 'repository', level, permission, handle };
}

export function ok(body: unknown): Reply {
  return { status: 200, body };
}

export function created(body: unknown): Reply {
  return { status: 201, body };
}

const DEFAULT_PAGE = 30;
const LONGEST_PAGE = 100;

export function paged<T>(
  query: URLSearchParams,
  items: T[],
  wrap: (page: T[]) => unknown = (page) => page,
): Reply {
  const size = Math.min(Number(query.get('per_page') ?? DEFAULT_PAGE), LONGEST_PAGE);
  const end = Number(query.get('page') ?? 1) * size;
  return { status: 200, body: wrap(items.slice(end - size, end)), more: items.length > end };
}

/** Lists hold only what is open, unless `state` says otherwise. */
export function inState(query: URLSearchParams, { state }: { state: string }): boolean {
  return ['all', state].includes(query.get('state') ?? 'open');
}
