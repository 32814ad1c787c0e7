import type { Editor } from '../yaml/editor';
import type { Field, Node } from '../yaml/node';
import type { Content, Entries } from '../yaml/render';
import { NeedsPerson } from '../yaml/source';
import type { Conversion, ConversionContext } from './conversion';

const UNLIMITED = 2 ** 31 - 1;
const ONE_AT_A_TIME = { maxSurge: 1, maxUnavailable: 1 };
const ON_DELETE = { type: 'OnDelete' };

/** The defaults that apps/v1 changed. Those of apps/v1beta2 it kept. */
const OLD_DEFAULTS: Record<string, Entries> = {
  'extensions/v1beta1 Deployment': {
    revisionHistoryLimit: UNLIMITED,
    progressDeadlineSeconds: UNLIMITED,
    strategy: { rollingUpdate: ONE_AT_A_TIME },
  },
  'apps/v1beta1 Deployment': { revisionHistoryLimit: 2 },
  'extensions/v1beta1 DaemonSet': { updateStrategy: ON_DELETE },
  'apps/v1beta1 StatefulSet': { updateStrategy: ON_DELETE },
};

/** Plain labels are copied as data, which leaves their anchors and comments behind. */
function copyOf(labels: Field): Content {
  if (labels.source.markup) return labels;
  return Object.fromEntries(
    labels.value.fields.map(({ key, value }) => [key, String(value.value ?? '')]),
  );
}

function selectorFor(spec: Node, labels: Field | undefined, edit: Editor): Entries | undefined {
  const selectors = spec.all('selector');
  if (selectors.some((selector) => selector.isCertain && !selector.value.isNull)) return undefined;
  if (!labels || labels.value.isEmpty) {
    if (spec.field('selector')) return undefined;
    throw new NeedsPerson(spec, 'apps/v1 needs a selector, and the pod has no labels. Add both.');
  }
  if (labels.value.isTemplated) {
    const reason =
      "The new selector repeats all the pod's labels, as the old default did, and is now immutable. If one of them varies, such as the chart's version, the next upgrade that changes it will fail.";
    edit.warn(labels, reason);
  }
  return { matchLabels: copyOf(labels) };
}

function inheritLabels(object: Node, labels: Field, edit: Editor): void {
  for (const metadata of object.each('metadata')) {
    const own = metadata.field('labels');
    if (!own) edit.fillIn(metadata, { labels: copyOf(labels) });
    else if (own.value.isEmpty) edit.replace(metadata, [own], { labels: copyOf(labels) });
  }
}

function completeStrategy(strategy: Node, edit: Editor): void {
  if (edit.mergeUnder(strategy, { rollingUpdate: ONE_AT_A_TIME }, 'Recreate')) return;
  const type = strategy.get('type');
  if (type?.text === 'Recreate' && !type.isTemplated) return;
  const unless = type && { scalar: type, is: 'Recreate' };
  edit.fillIn(strategy, { rollingUpdate: ONE_AT_A_TIME }, { unless });
  for (const rolling of strategy.each('rollingUpdate')) edit.fillIn(rolling, ONE_AT_A_TIME);
}

function writeDefaults(object: Node, spec: Node, { edit, from, kind }: ConversionContext): void {
  const labels = spec.get('template', 'metadata')?.field('labels');
  const defaults = OLD_DEFAULTS[`${from} ${kind}`] ?? {};
  const selector = selectorFor(spec, labels, edit);
  edit.fillIn(spec, { selector, ...defaults }, { before: spec.field('template') });
  if (labels && !labels.value.isEmpty && from !== 'apps/v1beta2')
    inheritLabels(object, labels, edit);
  if (defaults.strategy) {
    for (const strategy of spec.each('strategy')) completeStrategy(strategy, edit);
  }
  if (defaults.updateStrategy) {
    for (const strategy of spec.each('updateStrategy')) {
      if (!edit.mergeUnder(strategy, ON_DELETE)) edit.fillIn(strategy, ON_DELETE);
    }
  }
}

export const workload: Conversion = {
  kinds: ['Deployment', 'DaemonSet', 'ReplicaSet', 'StatefulSet'],
  moves: ['rollbackTo', 'templateGeneration'],
  convert(object, context) {
    for (const spec of object.each('spec')) {
      context.edit.remove(...spec.all('rollbackTo'), ...spec.all('templateGeneration'));
      if (!context.partial) writeDefaults(object, spec, context);
    }
  },
};
