import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_POLICY, InputError, messageOf, NO_PIN_SETTINGS } from '@refit/model';
import { folder, read, ROOT } from '@refit/testbed';
import { Ajv } from 'ajv';
import { parse } from 'yaml';
import { loadConfig } from '.';
import { jsonSchema, parseConfig } from './schema-entry';

const CHECKLIST = `gate: { approvals: 1 }
steps:
  e2e-cluster:
    paths: [infra/e2e/**]
    needs: [terraform]
    terraform: infra/e2e      # plan in the pull request, apply after the merge
  recreate-prow:
    needs: [terraform]
    after: make recreate-prow
  api-docs:
    needs: [client-go, doc-links]
    run: make gen-api-docs
  smoke-test:
    needs: [e2e-cluster]
    manual: Follow the quickstart on the new cluster.
`;

function load(text) {
  return parseConfig(text, 'refit.yaml');
}

function refusal(text) {
  try {
    load(text);
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return messageOf(error);
  }
  throw new Error('It was accepted');
}

describe('a valid file', () => {
  it('gives its steps in order', () => {
    const { gate, steps } = load(CHECKLIST);
    expect(gate).toEqual({ approvals: 1 });
    expect([...steps.keys()]).toEqual(['e2e-cluster', 'recreate-prow', 'api-docs', 'smoke-test']);
    expect(steps.get('recreate-prow')).toEqual({
      needs: ['terraform'],
      after: ['make recreate-prow'],
    });
  });

  it.each([
    ['CRLF', CHECKLIST.replaceAll('\n', '\r\n')],
    ['CR alone', `# Ours\n${CHECKLIST}`.replaceAll('\n', '\r')],
    ['a BOM', `\uFEFF${CHECKLIST}`],
    ['blank lines', CHECKLIST.replaceAll('\n', '\n\n')],
    ['a quoted number', CHECKLIST.replace('approvals: 1', '"approvals": "1"')],
    ['capital keys', CHECKLIST.replace(/[\w]+(?=:)(?<=steps|needs|run)/g, (k) => k.toUpperCase())],
    ['capital built-in steps', CHECKLIST.replace(/api-docs:|\[terraform/g, (k) => k.toUpperCase())],
    ['a document marker', `---\n${CHECKLIST}`],
    ['keys left blank', `${CHECKLIST}    labels:\npins:\ndeadline: ~\n`],
  ])('reads the same with %s', (_, text) => {
    expect(load(text)).toEqual(load(CHECKLIST));
  });

  it('keeps what looks like a number or a boolean as it was written', () => {
    const { steps } = load('steps:\n  ci:\n    env: { OLD: 1.30, DEBUG: no }\n    verify: true\n');
    expect(steps.get('ci')).toEqual({ env: { OLD: '1.30', DEBUG: 'no' }, verify: ['true'] });
  });

  it('reads durations, dates, anchors and steps that are turned off', () => {
    const config = load(`deadline: 2027-01-31
signOff: yes
pins:
  places: [{ paths: old/**, behind: oldest }, { paths: mid/**, behind: 1 }]
steps:
  docs: false
  publish:
  kubectl: &slow { timeout: 2h, wait: { command: ./ready, every: 90s } }
  ci: { <<: *slow, retries: 0 }
`);
    expect(config).toMatchObject({ deadline: '2027-01-31', signOff: true, off: ['docs'] });
    expect(config.pins.places.map(({ behind }) => behind)).toEqual(['oldest', 1]);
    expect(config.steps.get('publish')).toEqual({});
    expect(config.steps.get('ci')).toEqual({
      timeout: 7_200_000,
      wait: { command: './ready', every: 90_000 },
      retries: 0,
    });
  });
});

it.each([
  ['steps:\n  ci:\n    neds: [docs]', 'refit.yaml:3: Unknown key "neds". Did you mean "needs"?'],
  ['\nreviewers: [a]', 'refit.yaml:2: Unknown key "reviewers". Use one of: gate, deadline'],
  ['policy:\n  rul: all', 'refit.yaml:2: Unknown key "rul". Did you mean "rule"?'],
  [
    'steps:\n  ci:\n    needs:\n      - docs\n      - terafrom',
    'refit.yaml:5: Unknown step "terafrom". Did you mean "terraform"?',
  ],
  ['steps:\n  api-doc: false', /^refit.yaml:2: "api-doc" is not a built-in.*mean "api-docs"/],
  [
    'steps:\n  a:\n    needs: b\n  b:\n    needs: a',
    'refit.yaml:3: These steps need each other in a cycle: a → b → a.',
  ],
  ['steps:\n  client-go:\n    needs: api-docs', 'client-go → api-docs → client-go'],
  ['steps:\n  ci:\n    secrets: [NPM_TOKEN, GITHUB_TOKEN]', /:3: .* Refit's own credentials/],
  ['steps:\n  ci:\n    secrets: TEMPORAL_API_KEY', /:3: .* Refit's own credentials/],
  ['steps:\n  ci:\n    terraform: a/../../b', /:3: .* must be a path inside the repository/],
  ['steps:\n  ci:\n    timeout: 30', /:3: .* must be a duration/],
  ['steps:\n  ci:\n    wait: { date: 2027-02-30 }', /:3: .* must be a date/],
  ['steps:\n  ci:\n    when: {}', /:3: .* needs files or modules/],
  ['steps:\n  ci:\n    run:\n      - echo a: b', /:4: steps.ci.run.0 must be text. Put quotes/],
  ['steps:\n  ci:\n    env: { A-B: c }', /:3: .* name of an environment variable/],
  ['steps:\n  "a b;c":\n    run: x', /:2: .* fit for a branch name/],
  ['steps:\n  ci-1.30:\n    run: x', /:2: .* one minor at a time/],
  ['steps:\n  - ci', ':1: steps must be a map of keys'],
  ['gate:\n  approvals: two', ':2: gate.approvals must be a whole number'],
  ['gate:\n  method: sqash', /:2: .*Did you mean "squash"/],
  ['pins:\n  patterns:\n    - match: v(.*)', /:3: .* \(\?<version>…\) group/],
  ['pins:\n  places:\n    - paths: a', /:3: pins.places.0.behind/],
  ['pins:\n  ignore:\n    - *.md', /:3: .* Put quotes around a glob/],
  ['gate: {}\ngate: {}', ':2: Map keys must be unique'],
  ['steps:\n\tci: {}', ':2: Tabs are not allowed'],
])('refuses %j', (text, expected) => {
  expect(refusal(text)).toMatch(expected);
});

it.each(['docs/configuration.md', 'docs/steps.md'])('accepts the examples in %s', (page) => {
  const examples = read(ROOT, page).match(/(?<=```yaml\n)[^`]+/g);
  for (const example of examples) expect(load(example)).not.toEqual(load(''));
});

describe('limits', () => {
  it('refuses an alias bomb', () => {
    const levels = Array.from(
      { length: 12 },
      (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`,
    );
    expect(refusal(['a0: &a0 [x]', ...levels].join('\n'))).toMatch(/at most 100 aliases/);
  });

  it.each(['[', '- ', '{a: '])('refuses deep nesting with %j', (opener) => {
    expect(refusal(`\n${opener.repeat(50_000)}`)).toMatch('refit.yaml:2: Nested over 20 levels');
  });

  it('refuses a large file', async () => {
    const dir = folder({ 'refit.yaml': '#'.repeat(300_000) });
    await expect(loadConfig(dir)).rejects.toThrow('refit.yaml is larger than 256 KB');
  });
});

describe('loadConfig', () => {
  it('gives the defaults without a file, as for one of comments', async () => {
    const config = await loadConfig(folder());
    expect(config).toMatchObject({ pins: NO_PIN_SETTINGS, policy: DEFAULT_POLICY, off: [] });
    expect(await loadConfig(folder({ 'refit.yaml': '# Nothing yet\n' }))).toEqual(config);
  });

  it('reads refit.yml, but not beside refit.yaml', async () => {
    expect((await loadConfig(folder({ 'refit.yml': 'signOff: true' }))).signOff).toBe(true);
    await expect(loadConfig(folder({ 'refit.yml': '', 'refit.yaml': '' }))).rejects.toThrow('Both');
  });

  it('does not follow a link out of the repository', async () => {
    const dir = folder();
    symlinkSync(join(folder({ outside: 'signOff: true' }), 'outside'), join(dir, 'refit.yaml'));
    await expect(loadConfig(dir)).rejects.toThrow('not a file in the repository');
  });
});

describe('refit.schema.json', () => {
  const committed = JSON.parse(read(ROOT, 'refit.schema.json'));

  it('is current (else run: npx tsx tools/setup/schema.ts)', () => {
    expect(committed).toEqual(JSON.parse(JSON.stringify(jsonSchema())));
  });

  it('accepts a checklist, and flags an unknown key', () => {
    const validate = new Ajv({ validateFormats: false }).compile(committed);
    expect(validate(parse(CHECKLIST))).toBe(true);
    expect(validate(parse('steps: { ci: { neds: docs } }'))).toBe(false);
  });
});
