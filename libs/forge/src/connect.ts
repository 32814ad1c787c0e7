import type { Repo } from '@refit/model';
import { LRUCache } from 'lru-cache';
import type { Forge } from './forge';
import { giteaToken } from './gitea/api';
import { GiteaForge } from './gitea/forge';
import { githubCredential } from './github/credential';
import { GitHubForge } from './github/forge';
import { LocalForge } from './local/forge';

/** A connection remembers what seldom changes, so each repository keeps one per credential. */
const connections = new LRUCache<string, Forge>({ max: 2000 });

function connection(repo: Repo, account: string, connect: () => Forge): Forge {
  const key = JSON.stringify([repo.forge, repo.server, repo.name, account]);
  const forge = connections.get(key) ?? connect();
  connections.set(key, forge);
  return forge;
}

/** Takes credentials from the environment. It sends no request, and is cheap to call again. */
export async function connectForge(repo: Repo): Promise<Forge> {
  if (repo.forge === 'local') return new LocalForge(repo);
  if (repo.forge === 'gitea') {
    const token = giteaToken(repo);
    return connection(repo, token, () => new GiteaForge(repo, token));
  }
  const credential = await githubCredential(repo);
  return connection(repo, credential.id, () => new GitHubForge(repo, credential));
}
