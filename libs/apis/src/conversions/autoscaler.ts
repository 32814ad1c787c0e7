import type { Editor } from '../yaml/editor';
import type { Node } from '../yaml/node';
import { NeedsPerson } from '../yaml/source';
import type { Conversion } from './conversion';

const SOURCES = ['resource', 'containerResource', 'pods', 'object', 'external'];

/** Where a metric sets several, the first of these wins, as it does in the API server. */
const TARGETS = [
  { old: 'targetAverageUtilization', type: 'Utilization', key: 'averageUtilization' },
  { old: 'averageValue', type: 'AverageValue', key: 'averageValue' },
  { old: 'targetValue', type: 'Value', key: 'value' },
  { old: 'targetAverageValue', type: 'AverageValue', key: 'averageValue' },
];

const BEHAVIOR_ANNOTATION = 'autoscaling.alpha.kubernetes.io/behavior';

function convertTarget(metric: Node, edit: Editor): void {
  const targets = TARGETS.flatMap((target) =>
    metric.all(target.old).map((field) => ({ ...target, field })),
  );
  const winner = targets.find(({ field }) => field.isCertain && !field.value.isNull);
  if (winner) {
    const fields = targets.map(({ field }) => field);
    // Beside `averageValue`, an object's `targetValue` was required and unused. The server keeps it.
    const value = winner.old === 'averageValue' ? metric.field('targetValue') : undefined;
    edit.replace(metric, fields, {
      target: { type: winner.type, value, [winner.key]: winner.field },
    });
    return;
  }
  for (const { field, type, key } of targets) {
    edit.replace(metric, [field], { target: { type, [key]: field } });
  }
}

function convertMetric(metric: Node, edit: Editor): void {
  const name = metric.field('metricName');
  if (name) {
    const selector = metric.field('selector') ?? metric.field('metricSelector');
    edit.replace(metric, [name, selector], { metric: { name, selector } });
    for (const described of metric.all('target')) edit.rename(described, 'describedObject');
  }
  convertTarget(metric, edit);
}

export const autoscaler: Conversion = {
  kinds: ['HorizontalPodAutoscaler'],
  moves: ['metricName', 'metricSelector', ...TARGETS.map(({ old }) => old)],
  obsolete: ['metricName', 'targetAverageUtilization', 'targetAverageValue', 'targetValue'],
  convert(object, { edit, from }) {
    if (from !== 'autoscaling/v2beta1') return;
    if (object.source.text.includes(BEHAVIOR_ANNOTATION)) {
      const behavior = object.get('metadata', 'annotations', BEHAVIOR_ANNOTATION);
      const reason = 'Later versions ignore this annotation. Write it as spec.behavior.';
      if (behavior) throw new NeedsPerson(behavior, reason);
    }
    for (const source of SOURCES) {
      for (const metric of object.each('spec', 'metrics', '*', source)) convertMetric(metric, edit);
    }
    // The controller writes these anew, and their old shape fails validation.
    edit.remove(object.get('status')?.field('currentMetrics'));
  },
};
