import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { KubeConfig } from '@kubernetes/client-node';
import { InputError } from '@refit/model';

function kubeconfigFiles(): string[] {
  const named = (process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
  const candidates = named.length > 0 ? named : [join(homedir(), '.kube', 'config')];
  const present = candidates.filter((path) => existsSync(path));
  if (present.length === 0) {
    throw new InputError(
      `There is no kubeconfig at ${candidates.join(' or ')}.`,
      'Set KUBECONFIG to the file that kubectl uses for the cluster.',
    );
  }
  return present;
}

/** The parser's own message quotes the lines around the fault, and those hold credentials. */
function unreadable(path: string, error: unknown): InputError {
  const { mark } = Object(error) as { mark?: { line: number } };
  const place = mark ? `${path}:${mark.line + 1}` : path;
  return new InputError(
    `${place} cannot be read as a kubeconfig.`,
    'Run `kubectl config view` to see what is wrong with it.',
  );
}

/**
 * Merges the user's kubeconfig files as kubectl does: the first to define a name wins. The
 * client's `loadFromDefault` lets the last win, and with no file it falls back to localhost.
 */
export async function loadKubeconfig(context?: string): Promise<KubeConfig> {
  const files = kubeconfigFiles();
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  const parts = files.map((path) => {
    const part = new KubeConfig();
    try {
      part.loadFromFile(path);
    } catch (error) {
      throw unreadable(path, error);
    }
    return part;
  });
  const merged = new KubeConfig();
  merged.loadFromOptions({
    clusters: parts.flatMap((part) => part.clusters),
    users: parts.flatMap((part) => part.users),
    contexts: parts.flatMap((part) => part.contexts),
    currentContext: context ?? parts.find((part) => part.currentContext)?.currentContext ?? '',
  });
  if (!merged.getCurrentCluster()) {
    const known = merged.contexts.map(({ name }) => name).join(', ') || 'none';
    const chosen = JSON.stringify(merged.currentContext);
    throw new InputError(
      `${files.join(', ')} names no cluster for the context ${chosen}.`,
      `Choose a context with --context or \`kubectl config use-context\`. It has: ${known}.`,
    );
  }
  return merged;
}
