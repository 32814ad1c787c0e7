import { resolve } from 'node:path';
import { runCommand } from '@refit/commands';
import { InputError, plural, printable, type Promotion } from '@refit/model';
import {
  migrateStorage,
  promote,
  type PromotionResult,
  type StorageMigration,
} from '@refit/promote';
import type { Command } from 'commander';
import { jsonOption, paint, report } from '../output';
import { table } from '../table';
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

function section(title: string, lines: string[]): string[] {
  if (lines.length === 0) return [];
  return [[paint('bold', title), ...lines.map((line) => `  ${line}`)].join('\n')];
}

function describePromotion({ packages, files, outcome }: PromotionResult, wrote: boolean): string {
  const rows = packages.map(({ from, to, alias }) => [from, `-> ${to}`, `as ${alias}`]);
  const commands = outcome.commands.flatMap(({ ok, command, output, remedy }) =>
    ok
      ? [`${paint('green', 'ok')} ${printable(command)}`]
      : [
          `${paint('red', 'failed')} ${printable(command)}`,
          ...printable(`${output.trimEnd()}\n${remedy ?? ''}`.trimEnd()).split('\n'),
        ],
  );
  const left = outcome.left.map(({ path, line, reason }) => `${path}:${line}: ${reason}`);
  const count = `${wrote ? 'Changed' : 'Would change'} ${plural(files.length, 'file')}.`;
  return [
    printable(table(rows)),
    ...section('Files', wrote ? [] : files.map(printable)),
    ...section('Commands', commands),
    ...section('Different on a second run of the generators', outcome.unstable.map(printable)),
    ...section('For you to check', left.map(printable)),
    ...section('Notes', outcome.notes.map(printable)),
    files.length > 0 ? count : 'Already promoted: nothing to change.',
  ].join('\n\n');
}

async function promoteInTree(dir: string, flags: PromoteFlags): Promise<void> {
  const write = !flags.dryRun;
  const interruption = new AbortController();
  const result = await promote(resolve(dir), promotionOf(flags), {
    write,
    async run(argv, cwd) {
      function interrupt(): void {
        interruption.abort();
      }
      process.once('SIGINT', interrupt);
      if (process.stderr.isTTY) console.error(`Running ${argv.join(' ')}`);
      const limits = { timeoutMs: COMMAND_TIMEOUT_MS, signal: interruption.signal };
      return runCommand(argv, { cwd, part: 'run', env: {}, secrets: [], ...limits }).finally(() =>
        process.off('SIGINT', interrupt),
      );
    },
  });
  const { groups, packages, files, outcome } = result;
  const { left, commands, unstable, notes } = outcome;
  const data = { groups, packages, files, unsure: left, commands, unstable, notes };
  report(flags, data, () => describePromotion(result, write));
  if (commands.some(({ ok }) => !ok) || unstable.length > 0) process.exitCode = 1;
}

function describeMigration({ text, crds, warnings }: StorageMigration, wrote: boolean): string {
  const objects = plural(
    crds.reduce((sum, crd) => sum + crd.objects, 0),
    'object',
  );
  const ending = wrote ? `Migrated ${objects}.` : `Run again with --write to migrate ${objects}.`;
  return [
    printable(text),
    ...section('For you to check', warnings.map(printable)),
    crds.some(({ due }) => due) ? ending : 'Nothing to migrate.',
  ].join('\n\n');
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

function run(dir: string, flags: PromoteFlags): Promise<void> {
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
