import { tmpdir } from 'node:os';
import { InputError, RefitError } from '@refit/model';
import { simpleGit } from 'simple-git';

export interface Remote {
  url: string;
  /** The value of the HTTP `Authorization` header. */
  authorization?: string;
}

export interface GitOptions {
  env?: Record<string, string>;
  input?: string;
  /** Exit codes besides 0 that are an answer rather than a failure. */
  accept?: number[];
}

/** No hook or monitor of anyone's runs, and no line end is changed. */
const CONFIG = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.autocrlf=false',
  'gc.auto=0',
  'maintenance.auto=false',
];
/** Variables that would point git at another repository, or make it print credentials. */
const WITHHELD =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|CONFIG_(COUNT|KEY|VALUE|PARAMETERS)|TRACE|CURL_VERBOSE)|_TOKEN$|_KEY$/;
const SILENCE_LIMIT_MS = 30 * 60_000;

const REMEDIES: [RegExp, string][] = [
  [
    /refusing to allow .* workflow/,
    'Give the token the `workflow` scope, or the App the permission to write workflows.',
  ],
  [
    /Authentication failed|could not read Username|error: 401|Permission to .* denied|Write access .* not granted/,
    'Use a token that may push to the repository.',
  ],
  [
    /protected branch|repository rule violations/i,
    "Let Refit's account push to the branches under refit/ and to refs/refit/.",
  ],
  [
    /gpg failed to sign|failed to write commit object/,
    "Check git's signing key, or turn commit.gpgSign off.",
  ],
];

export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !WITHHELD.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    GIT_TERMINAL_PROMPT: '0',
    GIT_LFS_SKIP_SMUDGE: '1',
    LC_ALL: 'C',
    ...options.env,
  };
  const client = simpleGit({
    baseDir: cwd,
    config: CONFIG,
    allowConfig: [
      ...CONFIG.map((setting) => setting.replace(/=.*/, '')),
      'http.*',
      'credential.helper',
    ],
    allowEnvironment: Object.keys(env),
    timeout: { block: SILENCE_LIMIT_MS },
    input: () => options.input,
    errors(error, { exitCode, stdErr, stdOut }) {
      if (exitCode === 0 || options.accept?.includes(exitCode)) return undefined;
      return stdErr.length > 0
        ? Buffer.concat([...stdErr, ...stdOut])
        : (error ?? Buffer.from(`exit code ${exitCode}`));
    },
  });
  try {
    return (await client.env(env).raw(args)).trimEnd();
  } catch (error) {
    const message = `git ${args[0]} failed: ${(error as Error).message.trim()}`;
    const missing = /couldn't find remote ref refs\/heads\/(.*)/.exec(message)?.[1];
    if (missing)
      throw new InputError(`There is no branch ${missing}.`, 'Name an existing one with --base.');
    const remedy = REMEDIES.find(([pattern]) => pattern.test(message))?.[1];
    // simple-git's error is not passed on as the cause: it holds the task, environment included.
    throw remedy ? new RefitError(message, remedy) : new Error(message);
  }
}

/** The token goes in the environment, for this address alone: never in arguments or a file. */
export function credentialsOf({ url, authorization }: Remote): Record<string, string> {
  if (!authorization) return {};
  return {
    GIT_CONFIG_COUNT: '2',
    GIT_CONFIG_KEY_0: `http.${url}.extraHeader`,
    GIT_CONFIG_VALUE_0: `Authorization: ${authorization}`,
    GIT_CONFIG_KEY_1: 'credential.helper',
    GIT_CONFIG_VALUE_1: '',
  };
}

/** The commit that `ref` names on the remote, without fetching it. */
export async function remoteTip(remote: Remote, ref: string): Promise<string | undefined> {
  const listed = await git(tmpdir(), ['ls-remote', '--heads', remote.url, ref], {
    env: credentialsOf(remote),
  });
  return listed
    .split('\n')
    .find((line) => line.endsWith(`\t${ref}`))
    ?.split('\t')[0];
}
