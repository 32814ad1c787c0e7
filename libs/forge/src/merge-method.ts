import type { GateRule } from '@refit/model';

export type MergeMethod = GateRule['method'];

/** `wanted` if it is allowed, else the first that is. A forge that does not say allows it. */
export function allowedMethod(
  wanted: MergeMethod,
  allowed: Record<MergeMethod, boolean | undefined>,
): MergeMethod {
  const candidates: MergeMethod[] = [wanted, 'squash', 'merge', 'rebase'];
  return candidates.find((method) => allowed[method] !== false) ?? wanted;
}
