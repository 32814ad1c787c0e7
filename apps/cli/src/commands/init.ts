import { loadCatalog } from '@refit/catalog';
import { proposeConfig, writeConfig, type Proposal } from '@refit/init';
import { plural, printable } from '@refit/model';
import { Option, type Command } from 'commander';
import { jsonOption, report, type JsonFlag } from '../output';
import { noteSubfolder } from '../repository-root';

interface Flags extends JsonFlag {
  fromChecklist?: string;
  force?: boolean;
  print?: boolean;
}

function describe({ path, text, steps }: Proposal & { path?: string }): string {
  if (!path) return text.trimEnd();
  const manual = steps.filter((step) => step.manual).length;
  const counts = `: ${plural(steps.length, 'step')}, ${manual} with work left for a person`;
  return [
    `Wrote ${printable(path)}${steps.length > 0 ? counts : ''}.`,
    'Read it, then see the result with `refit plan --to VERSION`.',
  ].join('\n');
}

async function run(dir: string, flags: Flags): Promise<void> {
  const catalog = await loadCatalog();
  const proposal = await proposeConfig(dir, { catalog, checklist: flags.fromChecklist });
  noteSubfolder(dir);
  const path = flags.print
    ? undefined
    : await writeConfig(dir, proposal.text, Boolean(flags.force));
  report(flags, { path, ...proposal }, describe);
}

export function define(command: Command): void {
  command
    .description('write a refit.yaml from what the repository holds')
    .argument('[dir]', 'the repository', '.')
    .option('--from-checklist <file>', "take the steps from the project's Markdown checklist")
    .option('--force', 'replace the refit.yaml that is there')
    .addOption(new Option('--print', 'print it, and write nothing').conflicts('force'))
    .addOption(jsonOption())
    .action(run);
}
