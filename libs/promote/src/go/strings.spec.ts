import { GROUP, project, promoted } from '../fixtures/projects';

test('a finalizer, an ignored line and the version of another API stay', async () => {
  const names = `package names

const finalizer = "${GROUP}/v1beta1-cleanup"
const legacy = "${GROUP}/v1beta1" // refit: ignore
const current = "${GROUP}/v1beta1"

// refit: ignore
const older = "${GROUP}/v1beta1"
`;
  const metrics = 'package v1beta1\n\nconst MetricsVersion = "v1beta1"\n';
  const { text, left } = await promoted(
    project({ 'names/names.go': names, 'api/v1beta1/metrics.go': metrics }),
  );
  expect(text('names/names.go')).toBe(
    names.replace(`current = "${GROUP}/v1beta1"`, `current = "${GROUP}/v1"`),
  );
  expect(text('api/v1/metrics.go')).toContain('MetricsVersion = "v1beta1"');
  expect(left).toContainEqual(expect.stringContaining('api/v1/metrics.go:3'));
});
