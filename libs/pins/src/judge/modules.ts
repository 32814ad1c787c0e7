import type { Catalog } from '@refit/catalog';
import { minorNumber } from '@refit/model';
import type { Mention } from '../mentions';
import { isCode, isGoMod, isPage } from '../paths';
import { wordsOf } from './names';
import type { Verdict } from './verdict';

/** Names of variables for k8s.io/code-generator and its programs. */
const GENERATOR =
  /\b(?:code ?gen(?:erator)?|(?:conversion|deepcopy|client|informer|lister|defaulter|applyconfiguration|register) gen|client go|apimachinery)\b.*\bver/;
const TAG_COMMENT = /\/\/.*kubernetes-1\.(\d+)/;

/** The lockstep module that a path such as `k8s.io/code-generator/cmd/client-gen@` is part of. */
export function lockstepModuleOf(
  name: string,
  catalog: Catalog,
): Catalog['lockstep'][number] | undefined {
  const module = /^k8s\.io\/[\w-]+/.exec(name)?.[0];
  return catalog.lockstep.find((entry) => entry.module === module);
}

/**
 * The Kubernetes minor of a lockstep module's version. client-go's `v11.0.0` is 1.14, and an
 * untagged commit belongs to the last release before its date.
 */
export function minorOfModule({ token, after }: Mention, catalog: Catalog): number | undefined {
  if (token.major === 0 && token.minor > 0) return token.minor;
  if (token.major === 1) return token.minor;
  const commented = TAG_COMMENT.exec(after)?.[1];
  if (commented) return Number(commented);
  const date = /(\d{4})(\d\d)(\d\d)\d{6}-/.exec(token.suffix)?.slice(1).join('-');
  const releases = Object.entries(catalog.releases).filter(([, { released, clientGoLegacyTag }]) =>
    token.major > 1
      ? clientGoLegacyTag?.startsWith(`v${token.major}.`)
      : date && released && released <= date,
  );
  return releases.length > 0
    ? Math.max(...releases.map(([minor]) => minorNumber(minor)))
    : undefined;
}

/** Finds the Go modules that move with Kubernetes, in go.mod and wherever they are installed. */
export function judgeModule(mention: Mention, catalog: Catalog): Verdict | undefined {
  const {
    path,
    role,
    names: [name = ''],
    token,
    before,
  } = mention;
  const subject = 'module';
  if (isGoMod(path)) {
    const commented = /(\S+) \S+ \/\/.*kubernetes-$/.exec(before)?.[1] ?? '';
    if (lockstepModuleOf(commented, catalog))
      return { subject, standing: 'pin', reason: "the tag of the line's module" };
    const isLockstep =
      lockstepModuleOf(name, catalog)?.module === name || name === 'k8s.io/kubernetes';
    return role === 'value' && isLockstep
      ? { subject, standing: 'pin', reason: `${name} is released with Kubernetes` }
      : undefined;
  }
  if (role !== 'value' || token.major !== 0 || token.suffix || isCode(path) || isPage(path))
    return undefined;
  if (lockstepModuleOf(name, catalog) && name.endsWith('@')) {
    return { subject, standing: 'pin', reason: `${name.slice(0, -1)} is released with Kubernetes` };
  }
  const isInstalled = mention
    .uses?.()
    .some((use) => use.names[0]?.endsWith('@') && lockstepModuleOf(use.names[0], catalog));
  const words = wordsOf(name).join(' ');
  const isNamed =
    GENERATOR.test(words) ||
    (/^(?:k8s|kube|kubernetes) (?:\w+ )?ver/.test(words) &&
      /^\w+ (?:ver|api|lib|deps?|pkg|tools)/.test(words));
  if (!isInstalled && !isNamed) return undefined;
  return {
    subject,
    standing: isInstalled ? 'pin' : 'if-current',
    reason: `${name} is the version of a module that is released with Kubernetes`,
  };
}
