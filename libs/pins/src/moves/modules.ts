import type { Catalog } from '@refit/catalog';
import { minorNumber, type Move } from '@refit/model';
import { lockstepModuleOf } from '../judge/modules';
import type { Companion } from '../judge/tools';
import type { Pin } from '../judge/verdict';
import { isGoMod } from '../paths';
import { compareVersions, respell } from '../spelling';
import { moveOf, type Value } from './move';

/** A lockstep module's tag at another minor. `k8s.io/kubernetes` has the same patch under `v1`. */
export function moduleValueOf(
  { token, names: [name = ''] }: Pin,
  minor: number,
  catalog: Catalog,
): Value {
  const last = lockstepModuleOf(name, catalog)?.last;
  if (last && minorNumber(last) < minor)
    return { left: `${name} ends with Kubernetes ${last}; remove it` };
  const tag = catalog.releases[`1.${minor}`]?.clientGo;
  if (!tag?.startsWith('v0.')) return { left: `the catalog knows no module tag for 1.${minor}` };
  // client-go's first tags, up to v1.5, are not Kubernetes' numbers.
  const isKubernetes = token.major === 1 && token.minor > 5;
  return { text: respell({ ...token, suffix: '' }, isKubernetes ? tag.replace('v0', 'v1') : tag) };
}

/** controller-runtime and controller-tools build against one minor of their go.mod's modules. */
export function controllerMoves(
  companions: Companion[],
  targets: Map<Pin, number>,
  catalog: Catalog,
): Move[] {
  const moving = [...targets].filter(([pin, minor]) => isGoMod(pin.path) && minor > pin.minor);
  const minors = new Map(moving.map(([pin, minor]) => [pin.path, minor]));
  return companions.flatMap((companion) => {
    const { tool, path, token } = companion;
    const minor = `1.${minors.get(path)}`;
    const release = catalog.releases[minor];
    const tags: Partial<Record<string, string | null>> = {
      'controller-runtime': release?.controllerRuntime,
      'controller-tools': release?.controllerTools,
    };
    const to = tags[tool];
    if (!to || compareVersions(to, token.text) <= 0) return [];
    return [
      moveOf(companion, {
        kind: 'client-go',
        to,
        reason: `the ${tool} that goes with Kubernetes ${minor}`,
      }),
    ];
  });
}
