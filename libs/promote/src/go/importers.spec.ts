import { GROUP, MODULE, project, promoted } from '../fixtures/projects';

const OLD = `"${MODULE}/api/v1beta1"`;
const NEW = `"${MODULE}/api/v1"`;

test("importers get one alias, and Kubernetes' own v1beta1 stays", async () => {
  const { text } = await promoted(
    project({
      'a/a.go': `package a

import (
	${OLD}
	v1 "k8s.io/api/core/v1"
	policy "k8s.io/api/policy/v1beta1"
)

type Job struct {
	Tug    v1beta1.Tug   // v1beta1.Tug in a comment
	Pod    v1.Pod        // the pod
	Budget policy.Budget // its budget
}
`,
      'b/b.go': `package b\n\nimport types ${OLD}\n\nvar tug = &types.Tug{}\n`,
    }),
  );
  expect(text('a/a.go')).toBe(`package a

import (
	fleetv1 ${NEW}
	v1 "k8s.io/api/core/v1"
	policy "k8s.io/api/policy/v1beta1"
)

type Job struct {
	Tug    fleetv1.Tug   // v1beta1.Tug in a comment
	Pod    v1.Pod        // the pod
	Budget policy.Budget // its budget
}
`);
  expect(text('b/b.go')).toBe(`package b\n\nimport fleetv1 ${NEW}\n\nvar tug = &fleetv1.Tug{}\n`);
});

test.each([
  ["the project's habit", 'flv1beta1', {}, {}, 'flv1'],
  ['a habit without a version', 'fleet', {}, {}, 'fleet'],
  ["the user's choice", 'fleet', {}, { fleet: 'tugs' }, 'tugs'],
  [
    'what the package leaves free',
    '',
    { 'a/b.go': 'package a\n\nvar fleetv1 int\n' },
    {},
    'fleetapiv1',
  ],
])('the alias is %s', async (_, alias, files, aliases, wanted) => {
  const source = `package a\n\nimport ${alias} ${OLD}\n\nvar tug ${alias || 'v1beta1'}.Tug\n`;
  const { text } = await promoted(project({ 'a/a.go': source, ...files }), { aliases });
  expect(text('a/a.go')).toBe(`package a\n\nimport ${wanted} ${NEW}\n\nvar tug ${wanted}.Tug\n`);
});

test("a local name that hides the import is not the package's", async () => {
  function source(alias: string, path: string) {
    return `package a

import ${alias} ${path}

func byParameter(tug ${alias}.Tug) string { return tug.Name }

func byVariable() {
	tug := ${alias}.Tug{}
	print(tug.Name)
}

func inBlock(all []${alias}.Tug) {
	for _, tug := range append(all, ${alias}.Tug{}) {
		print(tug.Name)
	}
	switch tug := any(${alias}.Tug{}).(type) {
	case named:
		print(tug.Name)
	}
	print(${alias}.GroupVersion)
}
`;
  }
  const { text } = await promoted(project({ 'a/a.go': source('tug', OLD) }), {
    aliases: { fleet: 'fleetv1' },
  });
  expect(text('a/a.go')).toBe(source('fleetv1', NEW));
});

describe('the old version stays registered', () => {
  function source(imports: string, body: string) {
    const lines = body.replace(/^/gm, '\t');
    return `package main\n\nimport (\n${imports})\n\nfunc add() error {\n${lines}\n}\n`;
  }
  const RETURN = 'if err != nil {\n\treturn err\n}';

  test.each([
    ['must(OLD.AddToScheme(s))', 'must(OLD.AddToScheme(s))\nmust(NEW.AddToScheme(s))'],
    ['run(a.AddToScheme, OLD.AddToScheme)', 'run(a.AddToScheme, OLD.AddToScheme, NEW.AddToScheme)'],
    ['_ = OLD.Install(s)', '_ = OLD.Install(s)\n_ = NEW.Install(s)'],
    [
      `err := OLD.AddToScheme(s)\n${RETURN}`,
      `err := OLD.AddToScheme(s)\n${RETURN}\nerr = NEW.AddToScheme(s)\n${RETURN}`,
    ],
    [
      'err = OLD.AddToScheme(s)\nreturn err',
      `err = OLD.AddToScheme(s)\n${RETURN}\nerr = NEW.AddToScheme(s)\nreturn err`,
    ],
    [
      'return OLD.SchemeBuilder.AddToScheme(s)',
      'if err := OLD.SchemeBuilder.AddToScheme(s); err != nil {\n\treturn err\n}\nreturn NEW.SchemeBuilder.AddToScheme(s)',
    ],
    ['all = append(all, OLD.AddToScheme)', 'all = append(all, OLD.AddToScheme, NEW.AddToScheme)'],
    [
      'all = []adder{\n\tOLD.AddToScheme,\n}',
      'all = []adder{\n\tOLD.AddToScheme,\n\tNEW.AddToScheme,\n}',
    ],
    [
      'if err := (&OLD.Tug{}).SetupWebhookWithManager(m); err != nil {\n\treturn err\n}',
      'if err := (&OLD.Tug{}).SetupWebhookWithManager(m); err != nil {\n\treturn err\n}\n' +
        'if err := (&NEW.Tug{}).SetupWebhookWithManager(m); err != nil {\n\treturn err\n}',
    ],
  ])('in %j', async (before, after) => {
    const main = source(`\tfleet ${OLD}\n`, before.replaceAll('OLD', 'fleet'));
    const { text } = await promoted(project({ 'main.go': main }));
    const body = after.replaceAll('OLD', 'fleetv1beta1').replaceAll('NEW', 'fleet');
    expect(text('main.go')).toBe(source(`\tfleet ${NEW}\n\tfleetv1beta1 ${OLD}\n`, body));
  });

  test('or the line is reported', async () => {
    const main = `package main\n\nimport ${OLD}\n\nfunc main() { run(v1beta1.AddToScheme) }\n`;
    const { left } = await promoted(project({ 'main.go': main }));
    expect(left).toEqual([expect.stringMatching(/^main.go:5: This now registers only v1\./)]);
  });
});

test('apiVersion strings move, but a comparison with one is reported', async () => {
  const { text, left } = await promoted(
    project({
      'a.go': `package a

var sample, other = "${GROUP}/v1beta1", "sub.${GROUP}/v1beta1"
var ours = owner.APIVersion == "${GROUP}/v1beta1"
`,
    }),
  );
  expect(text('a.go').match(/"\S+"/g)).toEqual([
    `"${GROUP}/v1"`,
    `"sub.${GROUP}/v1beta1"`,
    `"${GROUP}/v1beta1"`,
  ]);
  expect(left).toEqual([expect.stringMatching(/^a.go:4: .*Compare the group alone/)]);
});

test('the traps of existing owner references are reported', async () => {
  const { left } = await promoted(
    project({
      'go.mod': `module ${MODULE}\n\nrequire sigs.k8s.io/controller-runtime v0.4.0\n`,
      'own.go': `package a

func build() {
	SetControllerReference(tug, claim)
	set.Spec = Spec{VolumeClaimTemplates: claims}
	print(GetControllerOf(pod).APIVersion != current)
}
`,
    }),
  );
  expect(left).toEqual([
    expect.stringMatching(/^go.mod:3: controller-runtime v0.4 compares the version/),
    expect.stringMatching(/^own.go:5: volumeClaimTemplates cannot change/),
    expect.stringMatching(/^own.go:6: This compares an apiVersion/),
  ]);
});
