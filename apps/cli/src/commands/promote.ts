import { resolve } from 'node:path';
import { ranIn, runCommand } from '@refit/commands';
import { InputError, type Promotion } from '@refit/model';
import { migrateStorage, promote } from '@refit/promote';
import type { Command } from 'commander';
import { progress, stopSignal } from '../foreground';
import { jsonOption, report } from '../output';
import { describeMigration, describePromotion } from '../promote-text';
import { againOption, withWorkflowFlags, type WorkflowFlags } from '../upgrades/flags';

const COMMAND_TIMEOUT_MS = 60 * 60_000;

interface PromoteFlags extends WorkflowFlags {
  workflow?: boolean;
  group: string[];
  from: string;
  to: string;
  alias?: string[];
  generate: boolean;
  dryRun?: boolean;
  migrateStorage?: boolean;
  write?: boolean;
  context?: string;
  verbose?: boolean;
}

function listed(values: string[] = []): string[] {
  return values.flatMap((value) => value.split(',')).filter(Boolean);
}

function aliasEntry(text: string, groups: string[]): [string, string] {
  const [first = '', second] = text.split('=');
  if (second !== undefined) return [first, second];
  if (groups.length === 1) return [groups[0] ?? '', first];
  throw new InputError(
    `--alias ${text} does not say which group it is for.`,
    'Write it as GROUP=ALIAS.',
  );
}

function promotionOf(flags: PromoteFlags): Promotion {
  const groups = listed(flags.group);
  if (groups.length === 0) throw new InputError('--group is empty.', 'Name an API group.');
  return {
    groups,
    from: flags.from.toLowerCase(),
    to: flags.to.toLowerCase(),
    aliases: Object.fromEntries(listed(flags.alias).map((text) => aliasEntry(text, groups))),
    generate: flags.generate,
  };
}

async function promoteInTree(dir: string, flags: PromoteFlags): Promise<void> {
  const write = !flags.dryRun;
  const log = progress(flags.verbose);
  let signal: AbortSignal | undefined;
  const result = await promote(resolve(dir), promotionOf(flags), {
    write,
    async run(argv, folder) {
      // Until the first command, Ctrl-C ends Refit at once.
      signal ??= stopSignal();
      const limits = { timeoutMs: COMMAND_TIMEOUT_MS, signal };
      const cwd = resolve(dir, folder);
      const ran = await runCommand(argv, {
        cwd,
        part: 'run',
        env: {},
        secrets: [],
        log,
        ...limits,
      });
      return ranIn(folder, ran);
    },
  });
  const { groups, packages, files, outcome } = result;
  const { left, commands, unstable, notes } = outcome;
  const data = { groups, packages, files, unsure: left, commands, unstable, notes };
  report(flags, data, () => describePromotion(result, write));
  if (commands.some(({ ok }) => !ok) || unstable.length > 0) process.exitCode = 1;
}

async function migrateInCluster(flags: PromoteFlags): Promise<void> {
  const { groups, to } = promotionOf(flags);
  const write = Boolean(flags.write) && !flags.dryRun;
  const migration = await migrateStorage({ groups, to, write, context: flags.context });
  report(flags, migration, (data) => describeMigration(data, write));
  if (!write && migration.crds.some(({ due }) => due)) process.exitCode = 1;
}

async function promoteByWorkflow(place: string, flags: PromoteFlags): Promise<void> {
  if (flags.dryRun || flags.write || flags.context) {
    throw new InputError(
      '--dry-run, --write and --context do not go with --workflow.',
      "Leave them out: each step waits for its approval, and uses the worker's kubeconfig.",
    );
  }
  const { launch, refuseDetachWithoutAddress, targetOf } = await import('../upgrades/launch');
  refuseDetachWithoutAddress(flags);
  const migrate = flags.migrateStorage === true;
  const job = { type: 'promotion', promotion: promotionOf(flags), migrate } as const;
  await launch(await targetOf(place, flags), job, flags);
}

function run(dir: string, _: unknown, command: Command): Promise<void> {
  const flags = command.optsWithGlobals<PromoteFlags>();
  const { workflow, forge, base, detach, again } = flags;
  if (workflow || forge || base || detach || again) return promoteByWorkflow(dir, flags);
  return flags.migrateStorage ? migrateInCluster(flags) : promoteInTree(dir, flags);
}

export function define(command: Command): void {
  command
    .description("promote the project's own CRDs to a new API version")
    .argument('[dir]', 'the project', '.')
    .requiredOption('--group <group...>', 'the API groups, in full or by their first label')
    .option('--from <version>', 'the version to copy', 'v1beta1')
    .option('--to <version>', 'the new version', 'v1')
    .option('--alias <group=alias...>', "import a group's new package under this name")
    .option('--no-generate', "skip the project's generators and the build")
    .option('--dry-run', 'list what would change, and write nothing')
    .option('--migrate-storage', "show which of a cluster's objects are stored as an older version")
    .option('--write', 'with --migrate-storage: store them as --to, and clear storedVersions')
    .option('--context <name>', 'with --migrate-storage: the kubeconfig context')
    .option(
      '--workflow',
      'run it as pull requests with gates; --forge, --base and --detach imply this',
    );
  withWorkflowFlags(command).addOption(againOption()).addOption(jsonOption()).action(run);
}
