import { messageOf, type Action } from '@refit/model';
import { digestOf, type PreparedAction } from './prepared';
import type { Shell } from './shell';

type Work = (write: boolean) => Promise<{ text: string }>;

/** Refit's own work on a cluster is reported like the command that does the same. */
async function prepareWork(command: string, work: Work, shell: Shell): Promise<PreparedAction> {
  const { text } = await work(false);
  return {
    preview: { text, digest: digestOf(text) },
    async perform() {
      const result = await work(true).then(
        (done) => ({ ok: true, output: done.text }),
        (error: unknown) => ({ ok: false, output: messageOf(error) }),
      );
      shell.context.log?.(`$ ${command}\n${result.output}\n`);
      shell.keep({ part: 'after', command, ...result });
    },
  };
}

export async function prepareHelmRepair(
  { to, release, namespace }: Extract<Action, { type: 'helm-repair' }>,
  shell: Shell,
): Promise<PreparedAction> {
  const { repairReleases } = (await import('@refit/helm')) as unknown as {
    repairReleases(options: object): ReturnType<Work>;
  };
  const command = `repair Helm ${release ? `release ${release}` : 'releases'} for ${to}`;
  return prepareWork(command, (write) => repairReleases({ to, release, namespace, write }), shell);
}

export async function prepareStorageMigration(
  { groups, to }: Extract<Action, { type: 'storage-migration' }>,
  shell: Shell,
): Promise<PreparedAction> {
  const { migrateStorage } = await import('@refit/promote');
  const command = `migrate the stored objects of ${groups.join(', ')} to ${to}`;
  return prepareWork(command, (write) => migrateStorage({ groups, to, write }), shell);
}
