import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { InputError, type Provider } from '@refit/model';
import { isOffline } from '../offline';
import { CLOUDS } from '../providers';
import { MAX_STATEMENT_BYTES } from './files';
import type { Offer } from './offer';
import { parseStatement } from './parse';

const TIMEOUT_MS = 60_000;
const REGION = /^[a-z][a-z0-9-]*$/i;

/** Leaves out what the command printed, which can name accounts and ends up in a tracking issue. */
function reasonFor(error: unknown): string {
  if (error instanceof InputError) return 'printed no list of versions';
  const { code, killed } = error as { code?: string | number; killed?: boolean };
  if (code === 'ENOENT') return 'is not installed';
  return killed ? 'did not answer in time' : `failed (${code})`;
}

/** Runs a provider's command line, signed in as the user is. Gives the offer, or why it has none. */
export async function askProvider(provider: Provider, region: string): Promise<Offer | string> {
  if (!REGION.test(region)) {
    throw new InputError(
      `${JSON.stringify(region)} is not a region of ${CLOUDS[provider].title}.`,
      'Give its short name, such as us-west1, eu-west-1 or westeurope.',
    );
  }
  const [program, ...args] = CLOUDS[provider].command(region);
  const shown = `\`${[program, ...args].join(' ')}\``;
  if (isOffline()) return `${shown} was not run, since REFIT_OFFLINE is set`;
  try {
    const limits = { timeout: TIMEOUT_MS, maxBuffer: MAX_STATEMENT_BYTES };
    const running = promisify(execFile)(program, args, limits);
    running.child.stdin?.end();
    const { offers } = parseStatement((await running).stdout, `${program} in ${region}`);
    return offers.find((it) => it.provider === provider) ?? `${shown} printed no list of versions`;
  } catch (error) {
    return `${shown} ${reasonFor(error)}`;
  }
}
