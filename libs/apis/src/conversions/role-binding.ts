import type { Conversion } from './conversion';
import { NeedsPerson } from '../yaml/source';

export const roleBinding: Conversion = {
  kinds: ['RoleBinding', 'ClusterRoleBinding'],
  convert(object, { edit, from }) {
    if (!from.endsWith('/v1alpha1')) return;
    for (const subject of object.each('subjects', '*')) {
      if (subject.get('kind')?.text === 'User' && subject.get('name')?.text === '*') {
        const reason =
          'The user * meant everyone, and means nobody in v1. Bind the group system:authenticated if that is wanted.';
        throw new NeedsPerson(subject, reason);
      }
      edit.remove(...subject.all('apiVersion'));
    }
  },
};
