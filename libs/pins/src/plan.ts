import type { Catalog } from '@refit/catalog';
import {
  minorNumber,
  type Minor,
  type Move,
  type PinPlan,
  type Provider,
  type Unsure,
} from '@refit/model';
import { laggingTools } from './drift';
import type { Judgement } from './judge';
import type { Companion } from './judge/tools';
import type { Pin } from './judge/verdict';
import { attachedTo } from './moves/attached';
import { chooseKind } from './moves/kind';
import { controllerMoves, moduleValueOf } from './moves/modules';
import { moveOf, movePin } from './moves/move';
import { slideList, type Slide } from './moves/slide';
import { chooseTargets } from './moves/targets';
import { valueOf } from './moves/values';
import { progressOf } from './progress';
import { plainVersion, respell } from './spelling';
import { byPlace, onePerLine } from './places';
import { survey, type ScanOptions } from './survey';
import { publishedTwins, windowOf } from './window';

export interface PlanOptions extends ScanOptions {
  to: Minor;
  /** The newest minor that each provider offers. It outranks the catalog's dates. */
  ceilings?: Partial<Record<Provider, Minor>>;
}

interface Changes {
  moves: Move[];
  unsure: Unsure[];
}

function moveSingle(pin: Pin, slide: Slide): Changes {
  const minor = slide.targetOf(pin);
  if (minor === pin.minor) return { moves: [], unsure: [] };
  const value = slide.valueOf(pin, minor);
  if ('left' in value)
    return { moves: [], unsure: [{ path: pin.path, line: pin.line, reason: value.left }] };
  return { moves: [movePin(pin, minor, value)], unsure: [] };
}

function alignTool([lagging, newest]: [Companion, Companion]): Changes {
  const version = plainVersion(newest.token);
  const reason = `${newest.tool} is ${version} in ${newest.path}`;
  if (lagging.token.digest ?? attachedTo(lagging)) {
    return {
      moves: [],
      unsure: [
        {
          path: lagging.path,
          line: lagging.line,
          reason: `${reason}, but a checksum goes with this one; change both`,
        },
      ],
    };
  }
  return {
    moves: [moveOf(lagging, { kind: 'kubectl', to: respell(lagging.token, version), reason })],
    unsure: [],
  };
}

function changesOf(
  { pins, lists, companions }: Judgement,
  targets: Map<Pin, number>,
  catalog: Catalog,
): Changes[] {
  const kind = chooseKind(targets, companions, catalog);
  const slide: Slide = {
    targetOf: (pin) => targets.get(pin) ?? pin.minor,
    valueOf: (pin, minor) =>
      pin.subject === 'module'
        ? moduleValueOf(pin, minor, catalog)
        : valueOf(pin, minor, catalog, kind),
    isRenewed: kind.isRenewed,
  };
  const listed = new Set(lists.flatMap(({ members }) => members));
  return [
    ...lists.map((list) => slideList(list, pins, slide)),
    ...pins.filter((pin) => !listed.has(pin)).map((pin) => moveSingle(pin, slide)),
    { moves: [...kind.moves, ...controllerMoves(companions, targets, catalog)], unsure: [] },
    ...laggingTools(companions).map(alignTool),
  ];
}

/** Derives every pin's new value. It changes nothing. */
export async function planPins(dir: string, options: PlanOptions): Promise<PinPlan> {
  const judgement = await survey(dir, options);
  const to = minorNumber(options.to);
  const before = windowOf(judgement);
  const newest = before.at(-1);
  const after =
    newest === undefined ? [to] : before.map((minor) => minor + Math.max(0, to - newest));
  const progress = progressOf(judgement, to);
  const targets = chooseTargets(judgement, {
    ...options,
    to,
    oldest: Math.min(...after),
    progress,
  });
  const changes = changesOf(judgement, targets.minors, options.catalog);

  const published = new Set(
    [...publishedTwins(judgement.pins).keys()].map(({ path, line }) => `${path}:${line}`),
  );
  const moves = changes
    .flatMap((change) => change.moves)
    .map((move): Move =>
      published.has(`${move.path}:${move.line}`) ? { ...move, later: 'publish' } : move,
    )
    .sort(byPlace);
  return {
    from: newest === undefined ? undefined : `1.${newest}`,
    to: options.to,
    window: {
      before: before.map((minor) => `1.${minor}`),
      after: after.map((minor) => `1.${minor}`),
    },
    moves,
    unsure: onePerLine([
      ...judgement.unsure,
      ...targets.unsure,
      ...changes.flatMap(({ unsure }) => unsure),
    ]),
    notes: targets.notes,
  };
}
