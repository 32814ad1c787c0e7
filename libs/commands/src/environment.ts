import { isReservedSecret } from '@refit/model';

/** What any command may see of Refit's environment: where tools are and how they get online. */
const ALLOWED = [
  /^(PATH|HOME|USER|LOGNAME|SHELL|TMPDIR|TZ|TERM|LANG|LANGUAGE|LC_\w+|XDG_\w+|CI|NO_COLOR)$/,
  /^(HTTPS?|ALL|NO)_PROXY$/i,
  /^(SSL_CERT_(FILE|DIR)|NIX_SSL_CERT_FILE|GIT_SSL_CA(INFO|PATH)|\w+_CA_(BUNDLE|CERTS|CERTS_FILE))$/,
  /^GO(PATH|ROOT|BIN|ENV|FLAGS|CACHE|MODCACHE|TMPDIR|TOOLCHAIN|OS|ARCH|EXPERIMENT|MAXPROCS|MEMLIMIT)$/,
  /^GO(PROXY|NOPROXY|PRIVATE|SUMDB|NOSUMDB|INSECURE|VCS|DEBUG|111MODULE)$/,
  /^(CGO_\w+|CC|CXX|PKG_CONFIG_PATH|JAVA_HOME|PYENV_ROOT|ASDF_DIR|ASDF_DATA_DIR|MISE_DATA_DIR)$/,
  /^(DOCKER_(HOST|CONTEXT|CONFIG|CERT_PATH|TLS_VERIFY|BUILDKIT)|KUBECONFIG|KUBEBUILDER_ASSETS)$/,
  /^TF_(CLI_CONFIG_FILE|PLUGIN_CACHE_DIR)$/,
  /^(AWS_(PROFILE|REGION|DEFAULT_REGION)|CLOUDSDK_(CONFIG|CORE_PROJECT)|AZURE_CONFIG_DIR)$/,
];

/** The password of `https://user:password@host`, as a proxy's address may hold. */
const URL_PASSWORD = /(?<=:\/\/[^/:@\s]*:)[^/@\s]+(?=@)/g;

function valuesOf(wanted: (name: string) => boolean): [string, string][] {
  return Object.entries(process.env).flatMap(([name, value]) =>
    value && wanted(name) ? [[name, value] as [string, string]] : [],
  );
}

function isAllowed(name: string): boolean {
  return ALLOWED.some((pattern) => pattern.test(name));
}

function reservedValues(): string[] {
  return valuesOf(isReservedSecret).map(([, value]) => value);
}

/** The whole environment of a command: the allowed variables, the named secrets, then `env`. */
export function environmentFor(
  env: Record<string, string>,
  secrets: string[],
): Record<string, string> {
  const passed = valuesOf(
    (name) => isAllowed(name) || (secrets.includes(name) && !isReservedSecret(name)),
  );
  return { ...Object.fromEntries(passed), ...env };
}

/** Why a step cannot have the secrets that it names, with the remedy. */
export function refuseSecrets(secrets: string[]): string | undefined {
  for (const name of secrets) {
    const value = process.env[name];
    if (!value) return `The step names the secret ${name}. Set it in Refit's environment.`;
    if (reservedValues().includes(value)) {
      return `The secret ${name} holds one of Refit's own tokens. Give the step a token of its own.`;
    }
  }
  return undefined;
}

/** Every value that must not show in a command's output. */
export function hiddenValues(secrets: string[]): string[] {
  return [
    ...valuesOf((name) => secrets.includes(name)).map(([, value]) => value),
    ...valuesOf(isAllowed).flatMap(([, value]) => value.match(URL_PASSWORD) ?? []),
    ...reservedValues(),
  ];
}
