import { loadCatalog } from '@refit/catalog';
import { chooseTarget, describeDropOff } from '@refit/catalog/policy';
import { loadConfig } from '@refit/config';
import {
  parseMinor,
  POLICY_RULES,
  printable,
  PROVIDERS,
  type PolicyRule,
  type PolicySettings,
  type Provider,
  type Verdict,
} from '@refit/model';
import { scanRepository } from '@refit/pins';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { jsonOption, paint, report, type JsonFlag } from '../output';
import { repositoryAround } from '../repository-root';
import { table } from '../table';
import { providersOption } from '../target';

interface Flags extends JsonFlag {
  rule?: PolicyRule;
  offset?: number;
  providers?: string[];
  region?: PolicySettings['regions'];
  date?: string;
  present?: string;
}

function parseOffset(text: string): number {
  if (!/^(?:\d|10)$/.test(text)) throw new InvalidArgumentError('Give a number from 0 to 10.');
  return Number(text);
}

function addRegion(text: string, regions: Flags['region']): Flags['region'] {
  const [name = '', region] = text.split('=');
  const provider = name.toLowerCase() as Provider;
  if (!PROVIDERS.includes(provider) || !region) {
    throw new InvalidArgumentError(`Give one of ${PROVIDERS.join(', ')}, as in eks=eu-west-1.`);
  }
  return { ...regions, [provider]: region };
}

function describe(verdict: Verdict, warnDays: number): string {
  const [header = [], ...rows] = verdict.table;
  const paragraphs = [
    table([header.map((cell) => paint('bold', cell)), ...rows.map((row) => row.map(printable))]),
    paint(verdict.target ? 'bold' : 'red', verdict.sentence),
    verdict.dropOffs
      .map((it) => paint(it.days <= warnDays ? 'yellow' : 'reset', describeDropOff(it)))
      .join('\n'),
    verdict.notes.map((note) => paint('dim', note)).join('\n'),
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

async function run(given: string | undefined, flags: Flags): Promise<void> {
  // Any other folder, such as a home folder, is scanned only when it is named.
  const dir = given ?? repositoryAround('.');
  const [catalog, config] = await Promise.all([loadCatalog(), loadConfig(dir ?? '.')]);
  const settings: PolicySettings = {
    ...config.policy,
    rule: flags.rule ?? config.policy.rule,
    offset: flags.offset ?? config.policy.offset,
    regions: { ...config.policy.regions, ...flags.region },
  };
  const scan =
    dir && !flags.present
      ? await scanRepository(dir, { catalog, settings: config.pins })
      : undefined;
  const verdict = await chooseTarget({
    catalog,
    settings,
    dir,
    date: flags.date,
    providerFiles: flags.providers,
    present: flags.present ? parseMinor(flags.present) : scan?.present,
  });
  report(flags, { ...verdict, target: verdict.target ?? null }, () =>
    describe(verdict, settings.warnDays),
  );
  if (!verdict.target) process.exitCode = 1;
}

export function define(command: Command): void {
  command
    .description('say which Kubernetes version to be on, and why')
    .argument('[dir]', 'the repository; the one around this folder unless given')
    .addOption(new Option('--rule <rule>', 'how to choose').choices(POLICY_RULES))
    .option('--offset <minors>', 'how far to stay behind', parseOffset)
    .addOption(providersOption())
    .option('--region <provider=region>', 'ask gcloud, aws or az (repeatable)', addRegion)
    .option('--date <day>', 'answer for this day, as YYYY-MM-DD')
    .option('--present <version>', 'the version in use, in place of a scan')
    .addOption(jsonOption())
    .action(run);
}
