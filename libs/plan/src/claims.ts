import { pathMatcher, type Config, type StepConfig } from '@refit/config';
import type { Move } from '@refit/model';

/** Which step takes each pin. */
export interface Claims {
  byStep: Map<string, Move[]>;
  /** Published twins of `dev_` keys, where no `publish` step is configured. */
  unpublished: Move[];
}

/** For `removed-apis`, `paths` say where to convert. A `terraform` folder brings its own pins. */
function claimedPaths(id: string, { paths, terraform, retires }: StepConfig): string[] {
  if (id.startsWith('removed-apis') || retires) return [];
  return paths ?? (terraform && terraform !== '.' ? [terraform] : []);
}

/** Gives each pin to one step: the first whose `paths` match it, or else the step of its kind. */
export function claimMoves(moves: Move[], config: Config): Claims {
  const claimants = [...config.steps].map(([id, step]) => ({
    id,
    claims: pathMatcher(claimedPaths(id, step)),
  }));
  const byStep = new Map<string, Move[]>();
  const unpublished: Move[] = [];
  for (const move of moves) {
    if (move.later && !config.steps.has(move.later)) {
      unpublished.push(move);
      continue;
    }
    const id = move.later ?? claimants.find(({ claims }) => claims(move.path))?.id ?? move.kind;
    if (!byStep.has(id)) byStep.set(id, []);
    byStep.get(id)?.push(move);
  }
  return { byStep, unpublished };
}
