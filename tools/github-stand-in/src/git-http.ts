import { spawn } from 'node:child_process';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { authenticate, mayPushWorkflows, openRepository } from './access';
import { followBranches } from './branches';
import { GIT_ENV } from './git';
import type { State } from './state';

export const GIT_PATH =
  /^\/([^/]+\/[^/]+?)(?:\.git)?\/(info\/refs|git-upload-pack|git-receive-pack)$/;

const WORKFLOW_GUARD = fileURLToPath(new URL('workflow-guard', import.meta.url));

function runBackend(env: NodeJS.ProcessEnv, config: string[], input: Buffer): Promise<Buffer> {
  const args = [...config.flatMap((setting) => ['-c', setting]), 'http-backend'];
  const backend = spawn('git', args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
  // A backend that refuses early closes its input; its output says why.
  backend.stdin.on('error', () => undefined).end(input);
  return buffer(backend.stdout);
}

function relay(output: Buffer, response: ServerResponse): void {
  const end = output.indexOf('\r\n\r\n');
  const lines = output.subarray(0, end).toString().split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(
    lines.map((line) => line.split(': ')),
  ) as Record<string, string>;
  response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
}

/** Git's smart HTTP protocol, by `git http-backend`. A push has had its effects when it returns. */
export async function serveGit(
  state: State,
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const [, fullName = '', service] = GIT_PATH.exec(url.pathname) ?? [];
  const pushes = [service, url.searchParams.get('service')].includes('git-receive-pack');
  const caller = authenticate(state, request.headers.authorization);
  const repo = openRepository(state, caller, fullName, pushes ? 'write' : 'read');
  const env = {
    ...GIT_ENV,
    GIT_PROJECT_ROOT: state.folder,
    GIT_HTTP_EXPORT_ALL: '1',
    GIT_PROTOCOL: request.headers['git-protocol']?.toString(),
    PATH_INFO: `/${basename(repo.dir)}/${service}`,
    QUERY_STRING: url.search.slice(1),
    REQUEST_METHOD: request.method,
    REMOTE_USER: caller.user.login,
    CONTENT_TYPE: request.headers['content-type'],
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
  };
  const config = [
    'receive.hideRefs=refs/pull',
    'receive.autogc=false',
    'uploadpack.allowFilter=true',
    'uploadpack.allowAnySHA1InWant=true',
    ...(mayPushWorkflows(caller) ? [] : [`core.hooksPath=${WORKFLOW_GUARD}`]),
  ];
  const input = await buffer(request);
  if (service !== 'git-receive-pack') return relay(await runBackend(env, config, input), response);
  await repo.inTurn(async () => {
    const output = await runBackend(env, config, input);
    await followBranches(repo);
    relay(output, response);
  });
}
