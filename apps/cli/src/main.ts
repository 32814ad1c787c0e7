import { messageOf, printable, RefitError } from '@refit/model';
import { Command, CommanderError } from 'commander';
import { COMMANDS } from './commands';

declare const REFIT_VERSION: string;

async function createProgram(name: string | undefined): Promise<Command> {
  const program = new Command('refit')
    .description('Upgrade a repository to a new Kubernetes version.')
    .version(REFIT_VERSION)
    .option('--verbose', 'show a stack trace with an error')
    .showHelpAfterError('Run with --help for usage.')
    .exitOverride();
  // Only the command that was asked for is loaded, which keeps start-up short.
  const asked = Object.entries(COMMANDS).filter(([command]) => command === name);
  for (const [command, load] of asked.length > 0 ? asked : Object.entries(COMMANDS)) {
    (await load()).define(program.command(command));
  }
  return program;
}

function reportFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const known = error instanceof RefitError;
  const text = known ? `${error.message}\n${error.remedy}` : messageOf(error);
  console.error(`refit: ${printable(text)}`);
  if (process.argv.includes('--verbose')) console.error((error as Error).stack);
  return known ? error.exitCode : 1;
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => process.exit());

try {
  await (await createProgram(process.argv[2])).parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error);
}
