import { RefitError, type Repo } from '@refit/model';
import type { z } from 'zod';
import { errorFor, parseReply, type Remedies } from '../http/errors';
import { transportFor, type Transport } from '../http/transport';
import { tokenFrom } from '../token';

const PAGE_SIZE = 50;
const SCOPES = 'write:repository, write:issue and read:user';

type Query = Record<string, string>;

export function giteaToken({ server }: Repo): string {
  const token = tokenFrom('GITEA_TOKEN');
  if (token) return token;
  throw new RefitError(
    `There is no token for ${server}.`,
    `Set GITEA_TOKEN to one from ${server}/user/settings/applications, with ${SCOPES}.`,
  );
}

/** Gitea's REST API. A path that does not start with a slash lies under the repository. */
export class GiteaApi {
  private readonly transport: Transport;
  private readonly remedies: Remedies;

  constructor(
    private readonly repo: Repo,
    private readonly token: string,
  ) {
    this.transport = transportFor(repo.server, token, { spaceWrites: false });
    this.remedies = {
      token: `Set GITEA_TOKEN to a current token for ${repo.server}.`,
      permission: `The account needs write access to ${repo.name}, and GITEA_TOKEN the scopes ${SCOPES}.`,
    };
  }

  async send(method: string, path: string, body?: object): Promise<Response> {
    const under = path.startsWith('/') ? '' : `/repos/${this.repo.name}/`;
    const url = `${this.repo.server}/api/v1${under}${path}`;
    const reply = await this.transport(url, {
      method,
      headers: { authorization: `token ${this.token}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      // Following Gitea's 301 for a renamed repository would turn a write into a read.
      redirect: 'manual',
    });
    if (reply.ok) return reply;
    throw errorFor(`${method} ${url}`, reply.status, await jsonOf(reply), this.remedies);
  }

  async get<T>(schema: z.ZodType<T>, path: string): Promise<T> {
    return this.parse(schema, await this.send('GET', path), path);
  }

  async post<T>(schema: z.ZodType<T>, path: string, body: object): Promise<T> {
    return this.parse(schema, await this.send('POST', path, body), path);
  }

  /** Every page. A server may be set to give shorter pages than asked, so the total decides. */
  async list<T>(item: z.ZodType<T>, path: string, query: Query = {}): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; ; page += 1) {
      const search = new URLSearchParams({ ...query, limit: `${PAGE_SIZE}`, page: `${page}` });
      const reply = await this.send('GET', `${path}?${search}`);
      const found = (await this.parse(item.array().nullable(), reply, path)) ?? [];
      items.push(...found);
      const total = Number(reply.headers.get('x-total-count') ?? Infinity);
      if (found.length === 0 || items.length >= total) return items;
    }
  }

  private async parse<T>(schema: z.ZodType<T>, reply: Response, path: string): Promise<T> {
    return parseReply(schema, await jsonOf(reply), `${this.repo.server} (${path})`);
  }
}

function jsonOf(reply: Response): Promise<unknown> {
  return reply.json().catch(() => undefined);
}
