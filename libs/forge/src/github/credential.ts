import { RefitError, type Repo } from '@refit/model';
import { execa } from 'execa';
import { remember } from '../remember';
import { tokenFrom } from '../token';
import { appCredential } from './app';
import { isEnterpriseServer } from './client';
import type { Credential } from './grant';

const GH_TIMEOUT_MS = 10_000;

const tokenOfGh = remember(5, async (host) => {
  const { stdout, failed } = await execa('gh', ['auth', 'token', '--hostname', host], {
    env: process.env,
    stdin: 'ignore',
    timeout: GH_TIMEOUT_MS,
    reject: false,
  });
  if (!failed && stdout.trim()) return { token: stdout.trim() };
  throw new RefitError(
    `There is no token for ${host}.`,
    `Set GITHUB_TOKEN, or run \`gh auth login --hostname ${host}\`.`,
  );
});

/** The App if one is set up, else a token from the environment, else the GitHub CLI's. */
export async function githubCredential(repo: Repo): Promise<Credential> {
  const app = appCredential(repo);
  if (app) return app;
  const enterprise = isEnterpriseServer(repo.server) ? ['GH_ENTERPRISE_TOKEN'] : [];
  const token =
    tokenFrom(...enterprise, 'GITHUB_TOKEN', 'GH_TOKEN') ??
    (await tokenOfGh(new URL(repo.server).host)).token;
  return { id: token, grant: async () => ({ token, account: token }) };
}
