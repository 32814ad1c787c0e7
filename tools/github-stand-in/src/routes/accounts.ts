import { issueToken } from '../access';
import { found } from '../refusal';
import { timestamp } from '../state';
import { created, ok, type AppCall, type Reply, type Routes } from './route';

function findInstallation({ state, app, params }: AppCall): Reply {
  const { owner } = found(state.repositories.get(`${params.owner}/${params.repo}`.toLowerCase()));
  const id = found(app.installations.get(owner.login));
  return ok({ id, app_id: app.id, permissions: app.permissions });
}

function createToken({ state, app, params }: AppCall): Reply {
  const [owner] = found(
    [...app.installations].find(([, id]) => id === Number(params.installation_id)),
  );
  const expiresAt = Date.now() + app.tokenSeconds * 1000;
  const token = issueToken(state, { user: app.bot, installation: { app, owner, expiresAt } });
  return created({ token, expires_at: timestamp(expiresAt), permissions: app.permissions });
}

export const accountRoutes: Routes = {
  'users/get-authenticated': { for: 'account', handle: ({ caller }) => ok(caller.user) },
  'apps/get-repo-installation': { for: 'app', handle: findInstallation },
  'apps/create-installation-access-token': { for: 'app', handle: createToken },
};
