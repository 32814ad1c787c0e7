import { InvalidArgumentError, Option } from 'commander';

/** A flag that takes a whole number. */
export function countOption(flags: string, description: string, usual: number, least = 1): Option {
  return new Option(flags, description).default(usual).argParser((text) => {
    if (/^\d{1,6}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to 999999.`);
  });
}
