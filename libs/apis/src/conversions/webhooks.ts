import { UNKNOWN } from '../yaml/markup';
import type { Node } from '../yaml/node';
import { NeedsPerson } from '../yaml/source';
import type { Conversion } from './conversion';

const OLD_DEFAULTS = {
  failurePolicy: 'Ignore',
  matchPolicy: 'Exact',
  timeoutSeconds: 30,
  admissionReviewVersions: ['v1beta1'],
};
const ALLOWED_SIDE_EFFECTS: unknown[] = ['None', 'NoneOnDryRun', UNKNOWN];

function assertSideEffects(webhook: Node, partial: boolean): void {
  const declared = webhook.get('sideEffects');
  if (declared ? ALLOWED_SIDE_EFFECTS.includes(declared.value) : partial) return;
  const reason =
    'v1 needs sideEffects: None or NoneOnDryRun. Check what the webhook does on a dry run, then set one.';
  throw new NeedsPerson(declared ?? webhook, reason);
}

export const webhooks: Conversion = {
  kinds: ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'],
  convert(object, { edit, partial }) {
    const names = new Set<string>();
    for (const webhook of object.each('webhooks', '*')) {
      const name = webhook.get('name');
      if (name?.text && names.has(name.text)) {
        throw new NeedsPerson(name, `v1 refuses a second webhook named ${name.text}. Rename one.`);
      }
      if (name?.text) names.add(name.text);
      assertSideEffects(webhook, partial);
      if (!partial) edit.fillIn(webhook, OLD_DEFAULTS);
    }
  },
};
