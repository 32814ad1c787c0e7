import { hash } from 'node:crypto';
import { messageOf, type Action } from '@refit/model';
import type { PreparedAction } from './prepared';
import type { Shell } from './shell';

interface Report {
  /** The changes. An approval covers these, and not the remarks that come and go. */
  text: string;
  left?: string[];
  warnings: string[];
  backup?: string;
}

type Work = (write: boolean) => Promise<Report>;

function describe({ text, left = [], warnings, backup }: Report): string {
  return [text, ...left, ...warnings, ...(backup ? [`Backup: ${backup}`] : [])].join('\n');
}

/** Refit's own work on a cluster is reported like the command that does the same. */
async function prepareWork(command: string, work: Work, shell: Shell): Promise<PreparedAction> {
  const planned = await work(false);
  return {
    preview: { text: describe(planned), digest: hash('sha256', planned.text) },
    async perform() {
      const result = await work(true).then(
        (done) => ({ ok: true, output: describe(done) }),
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
  const { repairReleases } = await import('@refit/helm');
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
