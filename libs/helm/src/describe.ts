import type { Finding } from '@refit/apis';
import { structuredPatch } from 'diff';
import type { ReleasePlan } from './plan';

type Document = ReleasePlan['documents'][number];

const NAMES_A_SECRET = /\bkind["']?\s*:\s*["']?Secret\b/;
const DIFF_TIMEOUT_MS = 2000;

function placeOf({ namespace, name }: ReleasePlan, { revisions, source, hook }: Document): string {
  const numbers = `revision${revisions.length > 1 ? 's' : ''} ${revisions.join(', ')}`;
  return `${namespace}/${name} ${numbers}: ${source}${hook ? ' (hook)' : ''}`;
}

/** The changed lines alone: those around them may hold values that the chart was given. */
function changedLines({ before, after }: Document): string[] {
  if (after === '') return [];
  if (NAMES_A_SECRET.test(before)) return ['(not shown, as the document holds a Secret)'];
  const options = { context: 0, timeout: DIFF_TIMEOUT_MS };
  const patch = structuredPatch('', '', before, after, undefined, undefined, options);
  if (!patch) return ['(too many changes to show)'];
  return patch.hunks.flatMap(({ oldStart, lines }) => [
    `@@ line ${oldStart}`,
    ...lines.filter((line) => !line.startsWith('\\')),
  ]);
}

export function diffOf(plan: ReleasePlan): string[] {
  const documents = plan.documents
    .filter(({ before, after }) => before !== after)
    .map((each) => [placeOf(plan, each), ...each.summaries, ...changedLines(each)].join('\n'));
  const ownership = plan.ownership.map(
    ({ title, after }) =>
      `${plan.namespace}/${plan.name} live ${title}: Helm's managedFields entry is written for ${after.apiVersion}`,
  );
  return ownership.length > 0 ? [...documents, ownership.join('\n')] : documents;
}

export function findingsOf(plan: ReleasePlan, list: 'left' | 'warnings'): string[] {
  return plan.documents.flatMap((document) =>
    document[list].map(
      ({ line, reason }: Finding) => `${placeOf(plan, document)}:${line}: ${reason}`,
    ),
  );
}

/** A Helm command that failed on a removed API leaves a state that converting does not clear. */
export function adviceOn({ namespace, name, status }: ReleasePlan): string[] {
  const command = status === 'uninstalling' ? 'uninstall' : 'rollback';
  if (status !== 'uninstalling' && !status.startsWith('pending-')) return [];
  return [
    `${namespace}/${name} is ${status}. If Helm is not at work on it, run \`helm ${command} ${name} -n ${namespace}\` after the repair.`,
  ];
}
