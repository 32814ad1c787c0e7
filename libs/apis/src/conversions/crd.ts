import type { Editor } from '../yaml/editor';
import type { Node } from '../yaml/node';
import type { Entries } from '../yaml/render';
import { NeedsPerson } from '../yaml/source';
import type { Conversion } from './conversion';
import { keepUnknownFields, OPEN_SCHEMA } from './crd-schema';

const PROTECTED_GROUP = /(?:^|\.)(?:k8s|kubernetes)\.io$/;
/** Kubernetes reads YAML 1.1. */
const FALSE = /^(?:false|no?|off)$/i;
const APPROVAL = 'api-approved.kubernetes.io';
const SHARED_BY_VERSIONS = ['validation', 'subresources', 'additionalPrinterColumns'];

function assertApproved(object: Node, spec: Node): void {
  const group = spec.get('group');
  if (!group || !PROTECTED_GROUP.test(group.text ?? '')) return;
  if (object.get('metadata', 'annotations', APPROVAL)) return;
  const reason = `The group ${group.text} is reserved. Add the annotation ${APPROVAL} with the link to its approval, or choose another group.`;
  throw new NeedsPerson(group, reason);
}

function convertWebhook(conversion: Node, edit: Editor): void {
  const clientConfig = conversion.field('webhookClientConfig');
  const versions = conversion.field('conversionReviewVersions');
  if (!clientConfig) return edit.remove(versions);
  edit.replace(conversion, [clientConfig, versions], {
    webhook: { clientConfig, conversionReviewVersions: versions ?? ['v1beta1'] },
  });
}

function convertSchemas(spec: Node, edit: Editor): void {
  for (const owner of [spec, ...spec.each('versions', '*')]) {
    for (const column of owner.each('additionalPrinterColumns', '*')) {
      for (const path of column.all('JSONPath')) edit.rename(path, 'jsonPath');
    }
  }
  const preserve = spec.field('preserveUnknownFields');
  if (FALSE.test(String(preserve?.value.value))) return;
  edit.remove(preserve);
  for (const holder of [...spec.each('validation'), ...spec.each('versions', '*', 'schema')]) {
    edit.fillIn(holder, { openAPIV3Schema: OPEN_SCHEMA });
    for (const schema of holder.each('openAPIV3Schema')) keepUnknownFields(schema, edit);
  }
}

function moveIntoVersions(spec: Node, edit: Editor): void {
  const shared: Entries = {
    schema: spec.field('validation') ?? { openAPIV3Schema: OPEN_SCHEMA },
    subresources: spec.field('subresources'),
    additionalPrinterColumns: spec.field('additionalPrinterColumns'),
  };
  const versions = spec.each('versions', '*');
  const name = spec.field('version');
  for (const version of versions) edit.fillIn(version, shared);
  if (versions.length > 0) {
    edit.remove(...spec.all('version'));
  } else if (name) {
    const only = { name, served: true, storage: true, ...shared };
    edit.replace(spec, [name, ...spec.all('versions')], { versions: [only] });
  } else {
    throw new NeedsPerson(spec, 'It names no version. Add spec.versions.');
  }
  edit.remove(...SHARED_BY_VERSIONS.flatMap((key) => spec.all(key)));
}

function assertPatchable(spec: Node): void {
  const keys = [...SHARED_BY_VERSIONS, 'version', 'versions'];
  const field = spec.fields.find(({ key }) => keys.includes(key));
  if (!field) return;
  const reason = `${field.key} now belongs to each entry of spec.versions, which a patch replaces whole. Rewrite it as a JSON patch.`;
  throw new NeedsPerson(field, reason);
}

export const customResourceDefinition: Conversion = {
  kinds: ['CustomResourceDefinition'],
  moves: [
    ...SHARED_BY_VERSIONS,
    'version',
    'webhookClientConfig',
    'conversionReviewVersions',
    'JSONPath',
  ],
  convert(object, { edit, partial }) {
    for (const spec of object.each('spec')) {
      for (const conversion of spec.each('conversion')) convertWebhook(conversion, edit);
      if (partial) {
        assertPatchable(spec);
        continue;
      }
      assertApproved(object, spec);
      edit.fillIn(spec, { scope: 'Namespaced' }, { before: spec.field('names') });
      convertSchemas(spec, edit);
      moveIntoVersions(spec, edit);
    }
  },
};
