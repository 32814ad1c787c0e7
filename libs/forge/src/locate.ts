import { existsSync, realpathSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gitAsUser } from '@refit/git';
import { InputError, type ForgeKind, type Repo } from '@refit/model';
import { isRemoteAddress, parseAddress, type Address } from './address';
import { identifyServer } from './identify';

const GITHUB_COM = /^((www|ssh)\.)?github\.com$/;

interface KnownServer {
  forge: ForgeKind;
  server: string;
}

/** The servers that the environment names. Gitea Actions sets GitHub's variable too. */
function namedServers(): KnownServer[] {
  const { GITEA_SERVER_URL, GITEA_ACTIONS, GITHUB_SERVER_URL, GH_HOST } = process.env;
  const named: [ForgeKind, string | undefined][] = [
    ['gitea', GITEA_SERVER_URL],
    [GITEA_ACTIONS ? 'gitea' : 'github', GITHUB_SERVER_URL],
    ['github', GH_HOST],
  ];
  return named.flatMap(([forge, value = '']) => {
    const url = value.includes('://') ? value : `https://${value}`;
    if (!URL.canParse(url)) return [];
    const { origin, pathname } = new URL(url);
    return [{ forge, server: origin + pathname.replace(/\/+$/, '') }];
  });
}

function knownServer({ server, ssh }: Address): KnownServer | undefined {
  const { host, hostname } = new URL(server);
  if (GITHUB_COM.test(host)) return { forge: 'github', server: 'https://github.com' };
  if (host.endsWith('.ghe.com')) return { forge: 'github', server };
  // An SSH address lacks the web server's port and sub-path, which the variable supplies.
  if (ssh) return namedServers().find((named) => new URL(named.server).hostname === hostname);
  const named = namedServers().find((each) => new URL(each.server).host === host);
  return named && { forge: named.forge, server };
}

async function remoteRepo(url: string, kind?: ForgeKind): Promise<Repo> {
  const address = parseAddress(url);
  const known = knownServer(address);
  const server = known?.server ?? address.server;
  if (kind === 'gitea' && server === 'https://github.com') {
    throw new InputError('github.com is not a Gitea server.', 'Leave out --forge.');
  }
  const forge = kind ?? known?.forge ?? (await identifyServer(server));
  if (forge === 'github' && new URL(address.server).pathname !== '/') {
    throw new InputError(
      `${address.server}/${address.name} is not a repository's address on GitHub.`,
      'Use https://HOST/OWNER/NAME, with nothing after the name.',
    );
  }
  return { forge, server, name: address.name };
}

async function repositoryRoot(dir: string): Promise<string> {
  if (!existsSync(dir) || !statSync(dir).isDirectory()) {
    throw new InputError(`${dir} is not a folder.`, "Give a repository's path or URL.");
  }
  try {
    const bare = (await gitAsUser(dir, ['rev-parse', '--is-bare-repository'])) === 'true';
    const root = await gitAsUser(dir, [
      'rev-parse',
      bare ? '--absolute-git-dir' : '--show-toplevel',
    ]);
    return realpathSync(root);
  } catch (cause) {
    throw new InputError(
      `Git finds no repository at ${dir}: ${(cause as Error).message.trim()}`,
      'Run Refit in a clone, or give its path or URL.',
    );
  }
}

/** Empty if there is none, which git says with exit code 2. */
function originOf(root: string): Promise<string> {
  return gitAsUser(root, ['remote', 'get-url', 'origin'], { accept: [2] });
}

/** The repository that a URL names, or that a folder's remote `origin` does. */
export async function locateRepo(dirOrUrl: string, kind?: ForgeKind): Promise<Repo> {
  if (isRemoteAddress(dirOrUrl) && !existsSync(dirOrUrl)) {
    if (kind !== 'local') return remoteRepo(dirOrUrl, kind);
    throw new InputError('The local forge takes a folder, not a URL.', 'Clone the repository.');
  }
  const root = await repositoryRoot(
    dirOrUrl.startsWith('file://') ? fileURLToPath(dirOrUrl) : dirOrUrl,
  );
  const origin = kind === 'local' ? undefined : await originOf(root);
  if (origin && isRemoteAddress(origin)) return remoteRepo(origin, kind);
  if (kind && kind !== 'local') {
    throw new InputError(
      `${root} has no remote "origin" on a server.`,
      'Add one with `git remote add origin URL`, or use --forge local.',
    );
  }
  return { forge: 'local', server: '', name: root };
}
