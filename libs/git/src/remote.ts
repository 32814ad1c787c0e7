import { tmpdir } from 'node:os';
import { git } from './run';

export interface Remote {
  /** Holds no credentials. */
  url: string;
  /** The value of the HTTP `Authorization` header. */
  authorization?: string;
}

/** Settings that give git the token, for this address alone. */
export function credentialsOf({ url, authorization }: Remote): Record<string, string> {
  if (!authorization) return {};
  return {
    [`http.${url}.extraHeader`]: `Authorization: ${authorization}`,
    'credential.helper': '',
  };
}

/** The commit that `ref` names on the remote, without fetching it. */
export async function remoteTip(remote: Remote, ref: string): Promise<string | undefined> {
  const listed = await git(tmpdir(), ['ls-remote', '--heads', remote.url, ref], {
    config: credentialsOf(remote),
  });
  return listed
    .split('\n')
    .find((line) => line.endsWith(`\t${ref}`))
    ?.split('\t')[0];
}
