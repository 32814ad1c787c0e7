import { loadCatalog, releaseOf } from '@refit/catalog';
import { InputError, parseMinor } from '@refit/model';
import type { Minor, Verdict } from '@refit/model';
import { Option, type Command } from 'commander';

export interface TargetFlags {
  to: string;
  providers?: string[];
}

export interface ResolvedTarget {
  to: Minor;
  ceilings?: Verdict['ceilings'];
  /** The providers files, from the repository's root: their versions are not pins. */
  ignore?: string[];
  /** Why `--to auto` came out as it did. */
  policy?: Verdict;
}

export function providersOption(when = ''): Option {
  const description = `${when}a providers file, or saved output of gcloud, aws or az (repeatable)`;
  return new Option('--providers <file>', description).argParser(
    (file: string, files: string[] = []) => [...files, file],
  );
}

/** Adds `--to` and `--providers`. */
export function withTargetOptions(command: Command): Command {
  return command
    .requiredOption('--to <version>', 'the newest minor afterwards, or auto to follow the policy')
    .addOption(providersOption('with --to auto: '));
}

/** The minor of a version that a person typed. Refuses one that the catalog lacks. */
export async function knownMinor(version: string): Promise<Minor> {
  const minor = parseMinor(version);
  releaseOf(await loadCatalog(), minor);
  return minor;
}

/** The minor that `--to` names. `auto` may update the catalog, so load that afterwards. */
export async function resolveTarget(dir: string, flags: TargetFlags): Promise<ResolvedTarget> {
  if (flags.to.toLowerCase() === 'auto') {
    return (await import('./auto-target')).askPolicy(dir, flags.providers);
  }
  if (flags.providers) {
    throw new InputError('--providers goes with --to auto.', 'Leave it out, or use --to auto.');
  }
  const to = parseMinor(flags.to);
  const { patch } = releaseOf(await loadCatalog(), to);
  const typed = /1\.\d+\.\d+/.exec(flags.to)?.[0] ?? patch;
  if (typed !== patch) {
    console.error(
      `--to takes a minor, so ${typed} means ${to}. Pins with a patch follow the catalog, whose newest is ${patch}.`,
    );
  }
  return { to };
}
