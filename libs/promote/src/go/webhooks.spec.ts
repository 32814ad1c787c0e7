import { parse } from 'yaml';
import { GROUP, MODULE, project, promoted } from '../fixtures/projects';

const OLD_PATH = '/validate-fleet-example-com-v1beta1-tug';
const NEW_PATH = '/validate-fleet-example-com-v1-tug';

function marker(version: string, name: string, path: string) {
  return `// +kubebuilder:webhook:path=${path},mutating=false,groups=${GROUP},resources=tugs,versions=${version},name=${name},admissionReviewVersions=v1;v1beta1`;
}

function handler(packageName: string, comment: string) {
  return `package ${packageName}

import fleetv1beta1 "${MODULE}/api/v1beta1"

${comment}

func SetupTugWebhookWithManager(m Manager) error { return serve(m, &fleetv1beta1.Tug{}) }
`;
}

function entry(version: string, name: string, path: string) {
  return {
    name,
    clientConfig: { service: { path } },
    rules: [{ apiGroups: [GROUP], apiVersions: [version], resources: ['tugs'] }],
  };
}

function configuration(...webhooks: object[]) {
  return JSON.stringify({ kind: 'ValidatingWebhookConfiguration', webhooks }, null, 2);
}

test('a package under internal/webhook is copied, and both are set up and declared', async () => {
  const { text } = await promoted(
    project({
      'internal/webhook/v1beta1/tug.go': handler(
        'v1beta1',
        marker('v1beta1', 'vtug-v1beta1.kb.io', OLD_PATH),
      ),
      'internal/webhook/v1/pod.go': 'package v1\n\nfunc SetupPodWebhookWithManager(m Manager) {}\n',
      'main.go': `package main

import (
	webhookv1 "${MODULE}/internal/webhook/v1"
	webhookv1beta1 "${MODULE}/internal/webhook/v1beta1"
)

func main() {
	webhookv1.SetupPodWebhookWithManager(m)
	must(webhookv1beta1.SetupTugWebhookWithManager(m))
}
`,
      'hooks.json': configuration(entry('v1beta1', 'vtug-v1beta1.kb.io', OLD_PATH)),
      'patch.yaml': `kind: ValidatingWebhookConfiguration\nwebhooks:\n- name: vtug-v1beta1.kb.io\n  timeoutSeconds: 5\n`,
    }),
  );
  expect(text('internal/webhook/v1/tug.go')).toContain(marker('v1', 'vtug-v1.kb.io', NEW_PATH));
  expect(text('internal/webhook/v1/tug.go')).toContain('&fleetv1.Tug{}');
  expect(text('internal/webhook/v1beta1/tug.go')).toContain('&fleetv1beta1.Tug{}');
  expect(text('main.go').match(/\w+(?=\.SetupTug)/g)).toEqual(['webhookv1beta1', 'webhookv1']);
  expect(text('hooks.json')).toBe(
    configuration(
      entry('v1', 'vtug-v1.kb.io', NEW_PATH),
      entry('v1beta1', 'vtug-v1beta1.kb.io', OLD_PATH),
    ),
  );
  expect(parse(text('patch.yaml')).webhooks[0]).toEqual({
    name: 'vtug-v1.kb.io',
    timeoutSeconds: 5,
  });
});

test('a name and a path without a version become distinct', async () => {
  const { text, left } = await promoted(
    project({
      'api/v1beta1/hook.go': `package v1beta1\n\n${marker('v1beta1', 'vtug.kb.io', '/validate-tug')}\n`,
      'patch.yaml': `kind: ValidatingWebhookConfiguration\nwebhooks:\n- name: vtug.kb.io\n`,
    }),
  );
  expect(text('api/v1/hook.go')).toContain(marker('v1', 'vtug-v1.kb.io', NEW_PATH));
  expect(parse(text('patch.yaml')).webhooks).toEqual([
    { name: 'vtug-v1.kb.io' },
    { name: 'vtug.kb.io' },
  ]);
  expect(left).toEqual([
    expect.stringContaining('/validate-tug is not one that controller-runtime'),
  ]);
});

test('a path that the package registers by hand changes in the code too', async () => {
  const { text } = await promoted(
    project({
      'api/v1beta1/hook.go': `package v1beta1

${marker('v1beta1', 'vtug.kb.io', '/tugs')}

func serve() { server.Register("/tugs", hook) }
`,
    }),
  );
  expect(text('api/v1/hook.go').match(/\/tugs[\w-]*/g)).toEqual(['/tugs-v1', '/tugs-v1']);
});

test("another API's webhook in a copied package is declared and set up once", async () => {
  const { text } = await promoted(
    project({
      'api/v1beta1/pod.go': `package v1beta1

// +kubebuilder:webhook:path=/mutate--v1-pod,groups="",versions=v1,name=mpod.kb.io

func SetupPodWebhookWithManager(m Manager) {}
`,
      'main.go': `package main

import "${MODULE}/api/v1beta1"

func main() { v1beta1.SetupPodWebhookWithManager(m) }
`,
    }),
  );
  expect(text('api/v1/pod.go')).not.toContain('kubebuilder:webhook');
  expect(text('main.go').match(/\w+(?=\.SetupPod)/g)).toEqual(['fleetv1']);
});

test('a handler outside the versioned packages takes its webhook to the new version', async () => {
  const { text } = await promoted(
    project({
      'webhooks/tug.go': handler('webhooks', marker('v1beta1', 'vtug.kb.io', OLD_PATH)),
      'hooks.json': configuration(entry('v1beta1', 'vtug.kb.io', OLD_PATH)),
    }),
  );
  expect(text('webhooks/tug.go')).toContain(marker('v1', 'vtug.kb.io', NEW_PATH));
  expect(text('hooks.json')).toBe(configuration(entry('v1', 'vtug.kb.io', NEW_PATH)));
});

test('a webhook whose handler is not in the project is reported', async () => {
  const hooks = configuration(entry('v1beta1', 'policy.example.com', '/check'));
  const { text, left } = await promoted(project({ 'hooks.json': hooks }));
  expect(text('hooks.json')).toBe(hooks);
  expect(left).toEqual([expect.stringMatching(/^hooks.json:4: This webhook matches v1beta1/)]);
});
