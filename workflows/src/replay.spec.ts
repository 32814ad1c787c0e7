import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { ROOT } from '@refit/testbed';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';

const HISTORIES = join(ROOT, 'workflows/histories');
const BUNDLE = readFileSync(join(ROOT, 'dist/workflow-bundle.js'), 'utf8');
const recorded = readdirSync(HISTORIES).map((file) =>
  JSON.parse(gunzipSync(readFileSync(join(HISTORIES, file))).toString()),
);

Runtime.install({
  logger: new DefaultLogger('ERROR', () => undefined),
  telemetryOptions: { logging: { filter: 'ERROR', forward: {} } },
});

async function failuresOf(code) {
  const failures = [];
  for await (const { workflowId, error } of Worker.runReplayHistories(
    { workflowBundle: { code } },
    recorded,
  )) {
    if (error) failures.push(`${workflowId}: ${error.message}`);
  }
  return failures;
}

test('recorded histories replay on the present workflows', async () => {
  const types = recorded.map(
    ({ history }) => history.events[0].workflowExecutionStartedEventAttributes.workflowType.name,
  );
  expect(new Set(types)).toEqual(new Set(['upgrade', 'step', 'watchPolicy']));
  expect(await failuresOf(BUNDLE)).toEqual([]);
});

test('a change that would strand a running upgrade fails the replay', async () => {
  const failures = await failuresOf(BUNDLE.replaceAll('.mergeStep(', '.mergePullRequest('));
  expect(failures.join('\n')).toMatch(/nondeterminism/i);
});
