import { NeedsPerson } from '../yaml/source';
import type { Conversion } from './conversion';

const REQUIRED = [
  'eventTime',
  'type',
  'action',
  'reason',
  'reportingController',
  'reportingInstance',
];

export const event: Conversion = {
  kinds: ['Event'],
  convert(object) {
    const missing = REQUIRED.filter((key) => !object.get(key));
    if (missing.length > 0) {
      throw new NeedsPerson(object, `v1 requires ${missing.join(', ')}. Add what happened there.`);
    }
    const type = object.get('type');
    if (type && type.text !== 'Normal' && type.text !== 'Warning') {
      throw new NeedsPerson(type, 'v1 allows only the types Normal and Warning. Choose one.');
    }
    const deprecated = object.fields.find(
      ({ key, value }) => key.startsWith('deprecated') && !value.isEmpty,
    );
    if (deprecated) {
      const reason = `v1 refuses ${deprecated.key}. Use eventTime, series or the reporting fields.`;
      throw new NeedsPerson(deprecated, reason);
    }
  },
};
