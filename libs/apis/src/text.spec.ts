import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { convertText } from './text';

const to = '1.38';
const INGRESS = 'apiVersion: extensions/v1beta1\nkind: Ingress\n';

test('comments, quotes, order and indentation stay', () => {
  const { text, converted } = convertText(
    `# Quay
kind: Ingress
apiVersion: "extensions/v1beta1"   # old
metadata: {name: quay,  namespace: port}
spec:
    backend:
        # which service
        serviceName: 'quay' # blue

        # which port
        servicePort: 80   # plain
# the end`,
    { to },
  );
  expect(text).toBe(`# Quay
kind: Ingress
apiVersion: "networking.k8s.io/v1"   # old
metadata: {name: quay,  namespace: port}
spec:
    defaultBackend:
        # which service
        service:
            name: 'quay' # blue
            port:
                # which port
                number: 80   # plain

# the end`);
  expect(converted).toEqual([
    {
      line: 3,
      kind: 'Ingress',
      name: 'quay',
      namespace: 'port',
      from: 'extensions/v1beta1',
      to: 'networking.k8s.io/v1',
    },
  ]);
});

test('the comment of a dropped field stays', () => {
  const text = 'apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nspec:\n  minAvailable: 1\n';
  expect(convertText(`${text}  selector: {} # none\n`, { to }).text).toBe(
    `${text.replace('v1beta1', 'v1')}  # none\n`,
  );
});

test('indented JSON stays as JSON.stringify would write it', () => {
  const spec = { backend: { serviceName: 'a', servicePort: 80 } };
  const { text } = convertText(JSON.stringify({ ...parse(INGRESS), spec }, null, '\t'), { to });
  expect(text).toBe(JSON.stringify(JSON.parse(text), null, '\t'));
  expect(text).toContain('"number": 80');
});

test('an anchor is converted once, and a merge may override it', () => {
  const { text } = convertText(
    `${INGRESS}spec:
  rules:
  - http:
      paths:
      - backend: &main
          serviceName: a
          servicePort: 80
      - backend: *main
      - backend:
          <<: *main
          servicePort: 81
`,
    { to },
  );
  const { paths } = parse(text, { merge: true }).spec.rules[0].http;
  expect(paths.map(({ backend }) => backend)).toEqual(
    [80, 80, 81].map((number) => ({ service: { name: 'a', port: { number } } })),
  );
  expect(text).toContain('backend: *main');
});

test('an anchor that something else shares is left for a person', () => {
  const before = `${INGRESS}keep: &b {serviceName: a, servicePort: 80}\nspec:\n  backend: *b\n`;
  expect(convertText(before, { to })).toMatchObject({
    text: before,
    converted: [],
    left: [{ line: 1 }],
  });
});

test('quotes and brackets may go on at any indentation, as Kubernetes allows', () => {
  const before = 'apiVersion: batch/v1beta1\nkind: CronJob\nspec:\n  a: "x\ny\n\n"\n  b: [x,\ny]\n';
  expect(convertText(before, { to }).text).toBe(before.replace('v1beta1', 'v1'));
});

test('line ends that YAML would misread are refused', () => {
  expect(() => convertText(`# a\n${INGRESS}`.replaceAll('\n', '\r'), { to })).toThrow('CR alone');
});

test('the other objects of a stream or a list are converted when one cannot be', () => {
  const items = [
    { apiVersion: 'policy/v1beta1', kind: 'PodSecurityPolicy' },
    { apiVersion: 'batch/v1beta1', kind: 'CronJob' },
    { apiVersion: 'example.com/v1beta1', kind: 'CronJob' },
  ];
  const streams = [
    items.map((item) => stringify(item)).join('---\n'),
    items.map((item) => JSON.stringify(item)).join('\n'),
    stringify({ apiVersion: 'v1', kind: 'List', items }),
  ];
  for (const before of streams) {
    const { text, left } = convertText(before, { to, thorough: true });
    expect([text, left.length]).toEqual([before.replace('batch/v1beta1', 'batch/v1'), 1]);
  }
});

test('however an object is written, it converts to the same, once', () => {
  const objects = ['old-apis', 'other-apis']
    .map((name) => readFileSync(new URL(`fixtures/${name}.yaml`, import.meta.url), 'utf8'))
    .flatMap((text) => parseAllDocuments(text).map((document) => document.toJS()));
  const styles = fc.record({
    indent: fc.integer({ min: 2, max: 5 }),
    indentSeq: fc.boolean(),
    collectionStyle: fc.constantFrom('block', 'block', 'flow'),
    defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_DOUBLE', 'QUOTE_SINGLE'),
    defaultKeyType: fc.constantFrom('PLAIN', 'QUOTE_DOUBLE'),
    sortMapEntries: fc.boolean(),
  });
  const habits = fc.record({
    bom: fc.boolean(),
    crlf: fc.boolean(),
    comments: fc.boolean(),
    gaps: fc.boolean(),
    trimmed: fc.boolean(),
  });
  const property = fc.property(
    fc.constantFrom(...objects),
    styles,
    habits,
    (object, style, habit) => {
      let written = stringify(object, style);
      let count = 0;
      if (habit.comments && style.collectionStyle === 'block') {
        written = written.replace(/\n/g, () => ` # note ${count++}.\n`);
      }
      if (habit.gaps) written = written.replaceAll('\n', '\n\n');
      if (habit.trimmed) written = written.trimEnd();
      if (habit.crlf) written = written.replaceAll('\n', '\r\n');
      if (habit.bom) written = `\uFEFF${written}`;

      const { text, left } = convertText(written, { to });
      expect(left).toEqual([]);
      expect(parse(text.replace('\uFEFF', ''))).toEqual(
        JSON.parse(convertText(JSON.stringify(object), { to }).text),
      );
      expect(text.startsWith('\uFEFF')).toBe(habit.bom);
      expect(text).not.toMatch(habit.crlf ? /(?<!\r)\n|\r\r/ : /\r/);
      expect(written.match(/# note \d+\./g)?.filter((note) => !text.includes(note)) ?? []).toEqual(
        [],
      );
      expect(convertText(text, { to }).text).toBe(text);
    },
  );
  fc.assert(property, { seed: 116, numRuns: 120 });
});

test.each([
  ['a syntax error', 'spec: [a\nb: c\n', /^x\.yaml:4: This is not valid YAML/],
  ['an alias without an anchor', 'spec: *gone\n', /^x\.yaml:3: The alias \*gone/],
  ['an alias inside its own anchor', 'spec: &a [*a]\n', /^x\.yaml:3: The alias \*a/],
  ['deep nesting', `spec: ${'['.repeat(300)}`, /nested more than 200/],
  [
    'nesting through aliases',
    Array.from({ length: 250 }, (_, i) => `a${i}: &a${i} [${i ? `*a${i - 1}` : ''}]`).join('\n'),
    /nested more than 200/,
  ],
  ['a huge document', `data: ${'x'.repeat(9 * 2 ** 20)}`, /larger than 8 MB/],
])('%s is refused with its place', (_, rest, message) => {
  expect(() => convertText(INGRESS + rest, { to, path: 'x.yaml' })).toThrow(message);
});
