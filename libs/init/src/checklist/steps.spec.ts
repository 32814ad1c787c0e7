import { bundledCatalog } from '@refit/catalog';
import { parseConfig } from '@refit/config/schema';
import { folder } from '@refit/testbed';
import fc from 'fast-check';
import { render } from '../draft';
import { PROJECT, uncommented } from '../fixtures/project';
import { inspectProject } from '../project';
import { parseChecklist } from './items';
import { stepsFromChecklist } from './steps';

let project;
beforeAll(async () => {
  project = await inspectProject(folder(PROJECT), bundledCatalog);
});

function textFor(markdown) {
  return render([], stepsFromChecklist(parseChecklist(markdown, 'list.md'), project));
}

function stepsFor(markdown) {
  return Object.fromEntries(parseConfig(textFor(markdown), 'refit.yaml').steps);
}

describe('named files', () => {
  test.each([
    ['a code span', 'in `images/tools/Dockerfile`', ['images/tools/Dockerfile']],
    ['prose', 'in images/tools/Dockerfile.', ['images/tools/Dockerfile']],
    ['a name that one file has', 'in `kind.yaml`', ['hack/kind.yaml']],
    [
      'a link',
      '[here](https://example.com/o/r/blob/release/1/hack/kind.yaml#L2)',
      ['hack/kind.yaml'],
    ],
    ['a relative link', '[here](../../hack/kind.yaml)', ['hack/kind.yaml']],
    ['a folder', 'below `infra/`', ['infra/**']],
    ['an exception', 'in `infra/*`, except `infra/staging`', ['infra/**', '!infra/staging/**']],
  ])('become paths from %s, and leave nothing to a person', (_, where, paths) => {
    const [step] = Object.values(stepsFor(`- [ ] Bump the version ${where}`));
    expect(step).toEqual({ title: expect.stringMatching(/^Bump the version/), paths });
  });

  test.each([
    ['a name that two files have', 'Bump the version in `main.tf`'],
    ['a file that is not there', 'Bump the version in `ci/jobs.yaml`'],
    ["another repository's root", 'See [this](https://example.com/other/repo/blob/main/README.md)'],
    ['the folder to run a command in', 'In `infra/staging`, run `terraform apply`'],
  ])('are not guessed from %s', (_, item) => {
    const [step] = Object.values(stepsFor(`- [ ] ${item}`));
    expect(step).toEqual({ title: expect.any(String), manual: `- ${item}` });
  });

  test('that hold no pin leave the item to a person', () => {
    expect(stepsFor('- [ ] Add a row to `docs/support table.md`')).toMatchObject({
      'add-row-docs-support': { paths: ['docs/support table.md'], manual: expect.any(String) },
    });
  });

  test('whose pins no upgrade moves leave it to a person too', () => {
    const stuck = { ...project, pins: project.pins.map((pin) => ({ ...pin, moves: false })) };
    const [step] = stepsFromChecklist(parseChecklist('- [ ] Bump `hack/kind.yaml`', 'a.md'), stuck);
    expect(step.keys).toMatchObject({
      paths: ['hack/kind.yaml'],
      manual: '- Bump `hack/kind.yaml`',
    });
  });

  test('go to the item that names the variable of their pins', () => {
    const steps = stepsFor(`
- [ ] Linter: raise \`LINT_VERSION\` in \`Makefile\`
- [ ] Envtest: raise \`ENVTEST_K8S_VERSION\` in \`Makefile\``);
    expect(steps.linter).toEqual({ title: 'Linter', manual: expect.stringContaining('LINT') });
    expect(steps.envtest).toEqual({ title: 'Envtest', paths: ['Makefile'] });
  });

  test('are carved out of a folder that an earlier item names', () => {
    const steps = stepsFor('- [ ] Modules: `infra/`\n- [ ] Staging: `infra/staging/main.tf`');
    expect(steps.modules.paths).toEqual(['infra/**', '!infra/staging/main.tf']);
    expect(steps.staging.paths).toEqual(['infra/staging/main.tf']);
  });

  test('never take go.mod from the client-go step', () => {
    const steps = stepsFor(`
- [ ] Toolchain: set the new Go in \`go.mod\`
- [ ] Wait for a controller-runtime release
- [ ] Libraries: run \`go get k8s.io/client-go@latest\` and \`go mod tidy\``);
    expect(steps.toolchain.paths).toBeUndefined();
    expect(steps['client-go']).toEqual({ needs: ['wait-controller-runtime-release'] });
  });
});

describe('a compound item', () => {
  test.each([
    'Update `hack/kind.yaml` and ask the SDK team to test it',
    'Bump the version in `hack/kind.yaml`, then poke @release-team',
    'Bump the version in `hack/kind.yaml`. Recreate your local cluster.',
    'Bump the version in `hack/kind.yaml` (and check that CI passes)',
    'Bump the version in `hack/kind.yaml` and update the wiki',
    'Tell the team, and bump the version in `hack/kind.yaml`',
  ])('keeps its paths and its work for a person: %s', (item) => {
    const [step] = Object.values(stepsFor(`- [ ] ${item}`));
    expect(step).toMatchObject({ paths: ['hack/kind.yaml'], manual: `- ${item}` });
  });

  test.each([
    'Update `hack/kind.yaml` and `images/tools/Dockerfile`',
    'Update `hack/kind.yaml`, and then bump images/tools/Dockerfile',
    'Edit `hack/kind.yaml` (ask the docs which patch) and open a PR',
    'In `hack/kind.yaml`, add the new version and drop the unsupported version',
    'Update the dev and test clusters in `hack/kind.yaml`',
    'In `hack/kind.yaml`, set the version, as the kind release lists it',
  ])('that only edits pins leaves nothing: %s', (item) => {
    const [step] = Object.values(stepsFor(`- [ ] ${item}`));
    expect(step).toEqual({ title: expect.any(String), paths: expect.any(Array) });
  });
});

test('trailing spaces leave no trace, and accents none in the id', () => {
  expect(stepsFor('- [ ] Café rollout \n')).toEqual({
    'cafe-rollout': { title: 'Café rollout', manual: '- Café rollout' },
  });
});

test('quoted commands are filled in by their part, but commented out', () => {
  const text = textFor(`
- [ ] Schemas
  - [ ] Start with \`make dev-cluster\`, then \`make gen-schemas\` and \`make lint\`
  - [ ] Roll it out:
    \`\`\`console
    $ cd infra/staging
    $ terraform apply
    Apply complete!
    \`\`\`
  - [ ] Expect:
    \`\`\`yaml
    kind: Cluster
    \`\`\``);
  expect(Object.keys(parseConfig(text, 'refit.yaml').steps.get('schemas'))).toEqual([
    'title',
    'manual',
  ]);
  expect(uncommented(text, 4).schemas).toMatchObject({
    setup: ['make dev-cluster'],
    run: ['make gen-schemas'],
    verify: ['make lint'],
    after: ['cd infra/staging\nterraform apply'],
  });
});

test('generators and conditions follow client-go', () => {
  const text = textFor(`
- [ ] Update client-go
- [ ] Reference: \`make generate-api-docs\`
- [ ] If client-go moved gRPC, tell the SDK team`);
  expect(uncommented(text, 4)).toMatchObject({
    'api-docs': { needs: ['client-go'], run: ['make generate-api-docs'] },
    'client-go-moved-grpc': { needs: ['client-go'], when: { modules: ['google.golang.org/grpc'] } },
  });
});

test('phases run in order, and the one that drops the oldest retires the one that adds', () => {
  const steps = stepsFor(`
- [ ] Rotate the clusters
  - [ ] Grow
    - [ ] Add the new version to \`infra/staging/main.tf\`
  - [ ] Remove the oldest cluster
    - [ ] Edit \`infra/staging/main.tf\``);
  expect(steps).toMatchObject({
    grow: { why: 'Rotate the clusters', paths: ['infra/staging/main.tf'] },
    'remove-oldest-cluster': { needs: ['grow'], retires: 'grow' },
  });
});

test('prerequisites are one step, which the next waits for', () => {
  const steps = stepsFor('Prerequisites:\n\n* It is GA\n* kind has an image\n\n* [ ] Announce');
  expect(steps).toMatchObject({
    'prerequisites-ga': { manual: '- Prerequisites:\n  - It is GA\n  - kind has an image' },
    announce: { needs: ['prerequisites-ga'] },
  });
});

test('no item is dropped, and no text breaks out of the YAML', () => {
  const words = fc.constantFrom(
    ...[
      'Bump the version in `infra/`',
      'Update client-go',
      'After that',
      'Note:',
      'Update docs',
      '更新',
    ],
    ...[
      '`make gen-api-docs`',
      'Remove the oldest in `infra/`',
      '"a": #b {c} \u001b[2J \u2028after: x',
    ],
  );
  const line = fc.record({ deeper: fc.boolean(), box: fc.boolean(), words });
  const property = fc.property(fc.array(line, { minLength: 1, maxLength: 12 }), (lines) => {
    let depth = -1;
    const markdown = lines.map(({ deeper, box, words }, index) => {
      depth = deeper ? depth + 1 : Math.max(depth - 1, 0);
      return `${'  '.repeat(depth)}- ${box ? '[ ] ' : ''}${words} item${index}x`;
    });
    const text = textFor(markdown.join('\n'));
    for (const index of lines.keys()) expect(text).toContain(`item${index}x`);
    expect(text).not.toContain('\u001b');
    for (const step of parseConfig(text, 'refit.yaml').steps.values()) {
      expect([step.setup, step.run, step.verify, step.after].filter(Boolean)).toEqual([]);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 60 });
});
