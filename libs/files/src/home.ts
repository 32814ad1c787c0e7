import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The folder for Refit's state and caches. */
export function refitHome(): string {
  const state = process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state');
  return resolve(process.env.REFIT_HOME || join(state, 'refit'));
}
