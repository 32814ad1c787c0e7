import { Octokit } from '@octokit/rest';
import type { z } from 'zod';
import { errorFor, parseReply, type Remedies } from '../http/errors';
import type { Transport } from '../http/transport';

/** Later versions drop `merge_commit_sha`, and Enterprise Server may not have them. */
const API_VERSION = '2022-11-28';
const PAGE_SIZE = 100;

type Reply = Promise<{ data: unknown }>;
type PageRequest = (page: { page: number; per_page: number }) => Reply;

export function isEnterpriseServer(server: string): boolean {
  const { host } = new URL(server);
  return host !== 'github.com' && !host.endsWith('.ghe.com');
}

export function apiRoot(server: string): string {
  return isEnterpriseServer(server) ? `${server}/api/v3` : `https://api.${new URL(server).host}`;
}

export function withToken(init: RequestInit, token: string): RequestInit {
  const headers = new Headers(init.headers);
  headers.set('authorization', `Bearer ${token}`);
  return { ...init, headers };
}

function silent(): void {}

/** An Octokit that sends through `transport`, logs nothing, and throws Refit's errors. */
export function createOctokit(server: string, transport: Transport, remedies: Remedies): Octokit {
  const octokit = new Octokit({
    baseUrl: apiRoot(server),
    userAgent: 'refit',
    request: { fetch: transport },
    log: { debug: silent, info: silent, warn: silent, error: silent },
  });
  octokit.hook.before('request', (options) => {
    options.headers['x-github-api-version'] = API_VERSION;
  });
  octokit.hook.error('request', (error) => {
    if (!('request' in error)) throw error;
    const { request, response } = error as FailedRequest;
    if (!response) throw error.cause;
    throw errorFor(`${request.method} ${request.url}`, response.status, response.data, remedies);
  });
  return octokit;
}

interface FailedRequest {
  request: { method: string; url: string };
  response?: { status: number; data: unknown };
}

export async function read<T>(schema: z.ZodType<T>, reply: Reply): Promise<T> {
  return parseReply(schema, (await reply).data, 'GitHub');
}

/**
 * A list, page by page, until one is short. The `Link` header cannot be the guide: a full page
 * keeps its ETag when a next page appears, so the cached copy would still lack the link.
 */
export async function* pages<T>(schema: z.ZodType<T[]>, request: PageRequest): AsyncGenerator<T[]> {
  for (let page = 1; ; page += 1) {
    const items = await read(schema, request({ page, per_page: PAGE_SIZE }));
    yield items;
    if (items.length < PAGE_SIZE) return;
  }
}

export async function readAll<T>(schema: z.ZodType<T[]>, request: PageRequest): Promise<T[]> {
  const all: T[] = [];
  for await (const items of pages(schema, request)) all.push(...items);
  return all;
}
