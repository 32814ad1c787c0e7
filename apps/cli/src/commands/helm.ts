import { repairReleases, restoreReleases, type Repair, type Restoration } from '@refit/helm';
import { connectCluster } from '@refit/kube';
import { InputError, plural, printable } from '@refit/model';
import { Option, type Command } from 'commander';
import { jsonOption, paintDiff, report, type JsonFlag } from '../output';
import { knownMinor } from '../target';

interface Flags extends JsonFlag {
  to?: string;
  namespace?: string;
  all?: boolean;
  allNamespaces?: boolean;
  write?: boolean;
  backup?: string;
  restore?: string;
  context?: string;
}

function extent({ releases }: Restoration): string | undefined {
  const touched = releases.filter(({ revisions }) => revisions.length > 0);
  const revisions = touched.flatMap((release) => release.revisions);
  if (touched.length === 0) return undefined;
  return `${plural(revisions.length, 'revision')} of ${plural(touched.length, 'release')}`;
}

function describeRepair(repair: Repair): string {
  const { text, left, warnings, backup } = repair;
  const due = extent(repair);
  const ending = backup
    ? `Converted ${due}. To undo it: refit helm --restore ${backup}`
    : `${due} to convert: run again with --write.`;
  return [
    ...paintDiff(text),
    ...warnings.map((warning) => printable(`warning: ${warning}`)),
    ...left.map((reason) => printable(`needs a person: ${reason}`)),
    ...(due ? ['', printable(ending)] : []),
  ].join('\n');
}

async function namespaceOf(flags: Flags): Promise<string | undefined> {
  if (flags.allNamespaces) return undefined;
  const named = flags.namespace ?? (process.env.HELM_NAMESPACE || undefined);
  return named ?? (await connectCluster(flags.context)).namespace;
}

async function repair(release: string | undefined, flags: Flags): Promise<void> {
  if (flags.to === undefined) {
    throw new InputError('--to is missing.', 'Give the Kubernetes version, such as --to 1.25.');
  }
  if (release === undefined ? !flags.all && !flags.allNamespaces : flags.all) {
    throw new InputError('Name one release, or give --all.', 'Run with --help for usage.');
  }
  const to = await knownMinor(flags.to);
  const { context, backup, write = false } = flags;
  const namespace = await namespaceOf(flags);
  const result = await repairReleases({ to, release, namespace, write, context, backup });
  report(flags, result, describeRepair);
  if (result.left.length > 0 || (!write && extent(result))) process.exitCode = 1;
}

async function restore(file: string, release: string | undefined, flags: Flags): Promise<void> {
  const { namespace, context } = flags;
  report(flags, await restoreReleases(file, { release, namespace, context }), (restoration) => {
    const restored = extent(restoration);
    return restored ? `Restored ${restored}.` : 'Every revision is as in the backup already.';
  });
}

export function define(command: Command): void {
  command
    .description('convert the Helm releases that a cluster stores off removed APIs')
    .argument('[release]', 'the release')
    .option('--to <version>', 'the Kubernetes version that must serve it')
    .option('-n, --namespace <name>', "its namespace (default: the context's)")
    .option('--all', 'every release in the namespace')
    .addOption(new Option('-A, --all-namespaces', 'look in every namespace').conflicts('namespace'))
    .option('--write', 'save a backup, then change the stored releases')
    .option('--backup <file>', 'where to save the backup (default: in REFIT_HOME)')
    .option('--restore <file>', 'put a backup back')
    .option('--context <name>', 'the kubeconfig context')
    .addOption(jsonOption())
    .action((release: string | undefined, flags: Flags) =>
      flags.restore === undefined ? repair(release, flags) : restore(flags.restore, release, flags),
    );
}
