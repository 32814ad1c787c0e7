import type { Catalog } from '@refit/catalog';
import { BUILT_IN_STEPS, defaultNeeds, isBuiltIn, type Config } from '@refit/config';
import {
  compareMinors,
  plural,
  type Action,
  type Move,
  type PinPlan,
  type Plan,
} from '@refit/model';
import type { Minor, Step, Unsure } from '@refit/model';
import { wordingOf, type Wording } from './built-in';
import { claimMoves, type Claims } from './claims';
import type { Facts } from './facts';
import { inOrder, prefer } from './order';
import { addBeforeRemoving } from './overlap';
import { isClusterPin, oneMinorAtATime, skippedMinorNotes } from './stages';
import { configureStep, hasWork, type Draft } from './step';
import { versionVariables } from './variables';

export interface PlanInput {
  pins: PinPlan;
  facts: Facts;
  config: Config;
  catalog: Catalog;
  staged: boolean;
}

function wordingFor(id: string, to: Minor): Wording {
  if (isBuiltIn(id)) return wordingOf(id, to);
  return { title: `${id} for Kubernetes ${to}`, why: "It is on this project's checklist." };
}

function actionOf(id: string, { config, pins }: PlanInput): Action | undefined {
  const { terraform, helm } = config.steps.get(id) ?? {};
  if (terraform) return { type: 'terraform', dir: terraform };
  return helm && { type: 'helm-repair', to: pins.to, ...helm };
}

/** The work that Refit adds by itself: conversions, Go modules and generators. */
function builtInWork(id: string, moves: Move[], { facts, pins }: PlanInput): Partial<Step> {
  const conversion = facts.conversions.find((one) => one.id === id);
  if (conversion) return { task: conversion.task, files: conversion.files };
  if (id === 'api-docs') return { run: facts.generators.apiDocs };
  const ofModules = moves.filter(({ path }) => /(^|\/)go\.(mod|work)$/.test(path));
  const movesModules = ofModules.length > 0;
  // In a window, client-go may stay below the target.
  const reached = ofModules.flatMap(({ minors }) => minors?.to ?? []).sort(compareMinors);
  const task = {
    type: 'client-go',
    to: reached.at(-1) ?? pins.window.after[0] ?? pins.to,
  } as const;
  if (id === 'client-go' && (movesModules || facts.unsettled.length > 0)) {
    return { task, run: facts.generators.code, files: facts.unsettled };
  }
  return movesModules ? { task } : {};
}

function draftStep(id: string, moves: Move[], input: PlanInput): Draft {
  const { from, to, window } = input.pins;
  return {
    id,
    ...wordingFor(id, to),
    ...builtInWork(id, moves, input),
    needs: defaultNeeds(id),
    moves,
    action: actionOf(id, input),
    env: versionVariables({ from, to, window: window.after }, input.catalog),
  };
}

/** An idle built-in step is left out, unless `refit.yaml` says that another needs it. */
function stepsCalledFor(claims: Claims, input: PlanInput): Step[] {
  const { config } = input;
  const named = [...config.steps.values()].flatMap(({ needs = [], retires }) => [
    ...needs,
    retires,
  ]);
  const steps = [...new Set([...BUILT_IN_STEPS, ...config.steps.keys()])]
    .filter((id) => !config.off.includes(id))
    .map((id) => configureStep(draftStep(id, claims.byStep.get(id) ?? [], input), config))
    .filter((step) => hasWork(step) || !isBuiltIn(step.id) || named.includes(step.id));
  const ids = steps.map(({ id }) => id);
  return steps.map((step) => ({ ...step, needs: step.needs.filter((id) => ids.includes(id)) }));
}

/** Manifests and stored releases are converted before clusters move; what had to wait, after. */
function orderAroundClusters(steps: Step[]): void {
  const clusters = steps.filter(
    ({ id, moves, action }) =>
      action?.type === 'terraform' || (id === 'ci' && moves.length > 0) || moves.some(isClusterPin),
  );
  const early = steps.find(({ id }) => id === 'removed-apis');
  const late = steps.find(({ id }) => id === 'removed-apis-deferred');
  if (early && late) prefer(early, late, steps);
  for (const cluster of clusters) {
    if (early) prefer(early, cluster, steps);
    if (late) prefer(cluster, late, steps);
  }
}

function unpublishedLine({ path, line, from, to }: Move): Unsure {
  const reason = `published twin of a dev_ key: change ${from} to ${to} at the next release, or add the step publish to refit.yaml`;
  return { path, line, reason };
}

function notesOn({ byStep }: Claims, config: Config): string[] {
  const off = config.off.flatMap((id) => {
    const left = byStep.get(id)?.length;
    return left ? [`The step ${id} is turned off, which leaves ${plural(left, 'pin')}.`] : [];
  });
  const unmatched = [...config.steps]
    .filter(([id, { paths }]) => paths && !byStep.has(id) && !id.startsWith('removed-apis'))
    .map(([id]) => `The paths of ${id} hold no pin to move.`);
  return [...off, ...unmatched];
}

/** The plan, as a pure function of what was read. */
export function assemblePlan(input: PlanInput): Plan {
  const { pins, facts, config, catalog, staged } = input;
  const claims = claimMoves(pins.moves, config);
  const overlapNotes = staged ? addBeforeRemoving(claims.byStep, config) : [];
  const whole = stepsCalledFor(claims, input);
  orderAroundClusters(whole);
  const steps = staged ? whole.flatMap((step) => oneMinorAtATime(step, pins, catalog)) : whole;
  return {
    from: pins.from,
    to: pins.to,
    window: pins.window,
    steps: inOrder(steps),
    unsure: [...pins.unsure, ...claims.unpublished.map(unpublishedLine), ...facts.unconverted],
    notes: [
      ...pins.notes,
      ...notesOn(claims, config),
      ...overlapNotes,
      ...skippedMinorNotes(steps),
    ],
    deadline: config.deadline,
    signOff: config.signOff,
  };
}
