import { hostname } from 'node:os';
import { connectForge, locateRepo } from '@refit/forge';
import { messageOf, RefitError, type Repo } from '@refit/model';
import type { Logger } from '@temporalio/worker';

/** Whoever started the upgrade has an environment of their own, so the error says whose is meant. */
export async function requireCredential(repo: Repo): Promise<void> {
  await connectForge(repo).catch((error: unknown) => {
    if (!(error instanceof RefitError)) throw error;
    throw new RefitError(`On the worker at ${hostname()}: ${error.message}`, error.remedy);
  });
}

/** Tells the operator before an upgrade fails. A server that is down is left until it is needed. */
export async function logMissingCredentials(servers: string[], log: Logger): Promise<void> {
  for (const server of servers) {
    const repo = await locateRepo(`${server}/owner/name`).catch(() => undefined);
    if (repo) await connectForge(repo).catch((error) => log.error(messageOf(error), { server }));
  }
}
