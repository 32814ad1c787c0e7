import type { Conversion } from './conversion';

export const accessReview: Conversion = {
  kinds: ['SubjectAccessReview', 'LocalSubjectAccessReview'],
  convert(object, { edit }) {
    for (const group of object.get('spec')?.all('group') ?? []) edit.rename(group, 'groups');
  },
};
