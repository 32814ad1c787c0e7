import which from 'which';

/** How shells, make, env and Go's os/exec say that a program is missing. */
const MISSING_PROGRAM = [
  /: ([\w.+-]+): command not found$/gim,
  /: (?:line )?\d+: (?:exec: )?([\w.+-]+): not found$/gm,
  /^g?make(?:\[\d+\])?: ([\w.+-]+): No such file or directory\n.*Error 127/gm,
  /env: ['‘]?([\w.+-]+)['’]?: No such file or directory$/gm,
  /"([\w.+-]+)": executable file not found in \$PATH/g,
];

const NO_DOCKER_DAEMON =
  /(cannot|failed to|trying to) connect to the docker (daemon|api)|cannot connect to podman/i;

export function installRemedy(program: string): string {
  return `${program} is not on PATH. Install it where Refit runs.`;
}

/** What to do about a failed command's output, if running it again cannot help. */
export function remedyFor(output: string, path: string | undefined): string | undefined {
  if (NO_DOCKER_DAEMON.test(output)) {
    return 'The command needs a Docker daemon. Start one where Refit runs, or set DOCKER_HOST.';
  }
  const missing = MISSING_PROGRAM.flatMap((pattern) => [...output.matchAll(pattern)])
    .sort((a, b) => b.index - a.index)
    .map(([, program = '']) => program)
    .find((program) => !which.sync(program, { path, nothrow: true }));
  return missing && installRemedy(missing);
}
