import { folder, program, read, writeFiles } from '@refit/testbed';
import { execaSync } from 'execa';
import { parseAllDocuments } from 'yaml';
import { convertText } from '../text';
import { convertPaths, convertTree } from '../tree';

const to = '1.25';
const CHART = 'apiVersion: v2\nname: quay\nversion: 1.0.0\n';

function chart(template, values = '', named = '') {
  return folder({
    'Chart.yaml': CHART,
    'values.yaml': values,
    'templates/a.yaml': template,
    'templates/_named.tpl': named,
  });
}

function rendering(dir, set, version = to) {
  const args = [
    'template',
    dir,
    '--kube-version',
    `${version}.0`,
    ...set.flatMap((one) => ['--set', one]),
  ];
  return execaSync(program('helm-3'), args).stdout;
}

function objectsIn(text) {
  return parseAllDocuments(text)
    .map((document) => document.toJS())
    .filter(Boolean);
}

/** Converts without helm's help, then has helm judge the result under each of several values. */
async function expectFaithful(dir, ...settings) {
  const expected = settings.map((set) => convertText(rendering(dir, set), { to }));
  const result = await convertTree(dir, { to, write: false });
  expect(result.left).toEqual([]);
  writeFiles(dir, Object.fromEntries(result.files.map(({ path, after }) => [path, after])));
  for (const [i, set] of settings.entries()) {
    expect(expected[i].converted).not.toEqual([]);
    expect(objectsIn(rendering(dir, set))).toEqual(objectsIn(expected[i].text));
  }
  expect((await convertTree(dir, { to, write: false })).files).toEqual([]);
  return result;
}

function ingress(version, backend) {
  return `${version}
kind: Ingress
metadata:
  name: {{ .Release.Name }}
spec:
  rules:
  {{- range $host := list "a" "b" }}
    - host: {{ $host | quote }}
      http:
        paths:
          - path: /
            backend:
${backend}
  {{- end }}
`;
}

const OLD = 'apiVersion: extensions/v1beta1';
const BACKEND = `              serviceName: {{ $.Release.Name }}
              servicePort: {{ $.Values.port }}`;

function deployment(spec) {
  return `${OLD}
kind: Deployment
metadata:
  name: quay
spec:
${spec}
  template:
    metadata:
      labels:
        app: quay
        {{- with .Values.labels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      containers: []
`;
}

describe('a port', () => {
  test('that may be a name or a number is decided in the template', async () => {
    await expectFaithful(chart(ingress(OLD, BACKEND), 'port: 80'), [], ['port=web']);
  });

  test('that a Service needs as a number is written as one', async () => {
    const service =
      '---\napiVersion: v1\nkind: Service\nspec:\n  ports:\n  - port: {{ .Values.port }}\n';
    const dir = chart(ingress(OLD, BACKEND) + service, 'port: 80');
    await expectFaithful(dir, []);
    expect(read(dir, 'templates/a.yaml')).toContain('number: {{ $.Values.port }}');
  });

  test('that is chosen within its line gets a key chosen alike', async () => {
    const backend = BACKEND.replace(
      '{{ $.Values.port }}',
      '{{ if $.Values.tls }}https{{ else }}80{{ end }}',
    );
    await expectFaithful(chart(ingress(OLD, backend)), [], ['tls=true']);
  });

  test('that each branch sets in its own way is converted in each', async () => {
    const backend = `              serviceName: quay
              {{- if $.Values.tls }}
              servicePort: https
              {{- else }}
              servicePort: 80
              {{- end }}`;
    await expectFaithful(chart(ingress(OLD, backend)), [], ['tls=true']);
  });
});

describe('an old default', () => {
  test('is written for the values that leave a field out', async () => {
    const spec = `  {{- if .Values.history }}
  revisionHistoryLimit: {{ .Values.history }}
  {{- end }}
  strategy:
    type: {{ .Values.type | quote }}`;
    const dir = chart(deployment(spec), 'type: RollingUpdate');
    const { warnings } = await expectFaithful(
      dir,
      [],
      ['history=3', 'type=Recreate', 'labels.tier=web'],
    );
    expect(warnings[0].reason).toContain('immutable');
  });

  test('lies under a value that two kinds share', async () => {
    const template = [
      deployment('  strategy:\n{{ toYaml .Values.update | indent 4 }}'),
      deployment('  updateStrategy: {{- .Values.update | toYaml | nindent 4 }}').replace(
        'Deployment',
        'DaemonSet',
      ),
    ].join('---\n');
    const dir = chart(template, 'update: {}');
    await expectFaithful(dir, [], ['update.type=Recreate'], ['update.rollingUpdate.maxSurge=0']);
    expect(read(dir, 'values.yaml')).toBe('update: {}');
  });

  test('does not override what the values write into the same map', async () => {
    const spec = '  {{- with .Values.extra }}\n  {{- toYaml . | nindent 2 }}\n  {{- end }}';
    await expectFaithful(chart(deployment(spec)), [], ['extra.strategy.type=Recreate']);
  });
});

test('fields are followed into a named template', async () => {
  const named =
    '{{- define "backend" -}}\nserviceName: {{ .name }}\nservicePort: {{ .port }}\n{{- end }}\n';
  const backend =
    '              {{- include "backend" (dict "name" $host "port" $.Values.port) | nindent 14 }}';
  await expectFaithful(chart(ingress(OLD, backend), 'port: 80', named), [], ['port=web']);
});

test('fields are followed into the default values, with a warning', async () => {
  const template = `apiVersion: autoscaling/{{ .Values.api }}
kind: HorizontalPodAutoscaler
spec:
  metrics:
  {{- range .Values.metrics }}
  - type: Resource
    resource:
{{ toYaml .resource | indent 6 }}
  {{- end }}
`;
  const values =
    'api: v2beta1\nmetrics:\n- resource:\n    name: cpu\n    targetAverageUtilization: 60 # calm\n';
  const dir = chart(template, values);
  const { warnings } = await expectFaithful(dir, []);
  expect(read(dir, 'values.yaml')).toMatch(/^api: v2\n[^]*averageUtilization: 60 # calm/);
  expect(warnings.map(({ reason }) => reason).join()).toContain('.Values.metrics');
});

test('an object that a named template writes is converted there', async () => {
  const named = `{{- define "route" }}\n${ingress(OLD, BACKEND)}{{- end }}\n`;
  await expectFaithful(chart('{{ include "route" . }}', 'port: 80', named), []);
});

test('branches that do not fit together as YAML are read one by one', async () => {
  const template = `${OLD}
kind: Ingress
spec:
  rules:
  {{- if .Values.host }}
    - http:
        paths:
        - backend: {serviceName: a, servicePort: 80}
  {{- else }}
  - http:
      paths:
      - backend: {serviceName: b, servicePort: web}
  {{- end }}
`;
  await expectFaithful(chart(template), [], ['host=a']);
});

test('a template saved on Windows stays so', async () => {
  const dir = chart(ingress(OLD, BACKEND).replaceAll('\n', '\r\n'), 'port: 80');
  await expectFaithful(dir, []);
  expect(read(dir, 'templates/a.yaml')).not.toMatch(/(?<!\r)\n/);
});

describe('a guard', () => {
  const NEWER = 'semverCompare ">=1.14-0" .Capabilities.KubeVersion.GitVersion';
  const HAS = '.Capabilities.APIVersions.Has "networking.k8s.io/v1beta1"';
  const named = `{{- define "api" -}}
{{- if ${NEWER} -}}
{{- print "networking.k8s.io/v1beta1" -}}
{{- else -}}
{{- print "extensions/v1beta1" -}}
{{- end -}}
{{- end -}}`;

  test.each([
    [
      'around the line',
      `{{- if ${NEWER} -}}\napiVersion: networking.k8s.io/v1beta1\n{{- else -}}\n${OLD}\n{{- end }}`,
    ],
    [
      'in the line',
      `apiVersion: {{ if ${HAS} }}networking.k8s.io/v1beta1{{ else }}extensions/v1beta1{{ end }}`,
    ],
    ['in a named template', 'apiVersion: {{ template "api" . }}'],
    [
      'in an expression',
      `apiVersion: {{ ${HAS} | ternary "networking.k8s.io/v1beta1" "extensions/v1beta1" }}`,
    ],
  ])('%s gets a branch, and older clusters get what they did', async (_, version) => {
    const dir = chart(ingress(version, BACKEND), 'port: 80', named);
    const older = objectsIn(rendering(dir, [], '1.18'));
    await expectFaithful(dir, []);
    expect(objectsIn(rendering(dir, [], '1.18'))).toEqual(older);
  });

  test('that already selects a served API is left alone', async () => {
    const version = `{{- if .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget" }}
apiVersion: policy/v1
{{- else }}
apiVersion: policy/v1beta1
{{- end }}`;
    const result = await convertPaths(chart(`${version}\nkind: PodDisruptionBudget\n`), ['.'], {
      to,
      write: true,
    });
    expect(result).toMatchObject({
      files: [],
      left: [],
      warnings: [{ line: 2, reason: expect.stringContaining('--api-versions') }],
    });
  });

  test('that would drop the object on the target is widened', async () => {
    const guard = '{{- if .Capabilities.APIVersions.Has "batch/v1beta1" }}';
    const dir = chart(`${guard}\napiVersion: batch/v1beta1\nkind: CronJob\n{{- end }}\n`);
    await expectFaithful(dir, []);
    expect(read(dir, 'templates/a.yaml')).toContain(
      'if or (.Capabilities.APIVersions.Has "batch/v1beta1") (semverCompare ">=1.21-0"',
    );
  });
});

test('a named version stays for the objects that cannot move', async () => {
  const kinds = ['PodDisruptionBudget', 'PodSecurityPolicy'];
  const template = kinds
    .map((kind) => `apiVersion: {{ include "api" . }}\nkind: ${kind}\n`)
    .join('---\n');
  const dir = chart(template, '', '{{ define "api" }}policy/v1beta1{{ end }}');
  const { left } = await convertPaths(dir, ['.'], { to, write: true });
  expect(left).toMatchObject([{ path: 'templates/a.yaml', line: 4 }]);
  expect(
    objectsIn(rendering(dir, []))
      .map(({ apiVersion }) => apiVersion)
      .sort(),
  ).toEqual(['policy/v1', 'policy/v1beta1']);
});

describe('helm', () => {
  test('proves a conversion despite random values and missing dependencies', async () => {
    const dir = chart(ingress(OLD, BACKEND).replace('.Release.Name', 'randAlpha 20'), 'port: 80');
    writeFiles(dir, { 'Chart.yaml': `${CHART}dependencies:\n- {name: absent, version: 1.0.0}\n` });
    const result = await convertTree(dir, { to, write: true });
    expect(result).toMatchObject({ converted: [{ kind: 'Ingress' }], left: [], warnings: [] });
  });

  test('stops a wrong conversion, even of an object that is off by default', async () => {
    const backend =
      '              {{- dict "serviceName" "a" "servicePort" 80 | toYaml | nindent 14 }}';
    const template = `{{- if .Values.enabled }}\n${ingress(OLD, backend)}{{- end }}\n`;
    const dir = chart(template, 'enabled: false');
    writeFiles(dir, { 'templates/job.yaml': 'apiVersion: batch/v1beta1\nkind: CronJob\n' });
    const { left, files } = await convertTree(dir, { to, write: true });
    expect(left).toMatchObject([
      { path: 'templates/a.yaml', line: 2, reason: expect.stringContaining('helm shows') },
    ]);
    expect(files.map(({ path }) => path)).toEqual(['templates/job.yaml']);
    expect(read(dir, 'templates/a.yaml')).toBe(template);
  });

  test('reveals a removed API that only rendering shows', async () => {
    const dir = chart(
      'apiVersion: {{ lower "BATCH/v1beta1" }}\nkind: CronJob\nnote: was batch/v1beta1\n',
    );
    const { left } = await convertTree(dir, { to, write: true });
    expect(left).toMatchObject([
      { line: 1, reason: expect.stringContaining('renders CronJob batch/v1beta1') },
    ]);
  });
});

test.each([
  [
    'a missing named template',
    ingress(OLD, '              {{- include "gone" $ | nindent 14 }}'),
    13,
  ],
  [
    'a selector that is empty by default',
    'apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nspec:\n  selector: {{ toYaml .Values.selector }}\n',
    4,
  ],
  ['a block without an end', `${OLD}\nkind: Ingress\n{{ if .Values.a }}\n`, 3],
  ['blocks nested too deep', `${OLD}\nkind: Ingress\n${'{{ if 1 }}'.repeat(5000)}`, 3],
])('%s is reported by its line', async (_, template, line) => {
  const { left, files } = await convertTree(chart(template, 'selector: {}'), { to, write: false });
  expect([files, left]).toMatchObject([[], [{ path: 'templates/a.yaml', line }]]);
});

test('named templates that include each other without end do not hang', async () => {
  const named = '{{ define "a" }}{{ include "a" . }}{{ include "a" . }}batch/v1beta1{{ end }}';
  const dir = chart('apiVersion: {{ include "a" . }}\nkind: CronJob\n', '', named);
  const { files, warnings } = await convertTree(dir, { to, write: false });
  expect([files, warnings]).toMatchObject([
    [],
    [{ reason: expect.stringContaining('cannot tell') }],
  ]);
});
