import type { Mention } from '../mentions';
import { findTokens, plainVersion } from '../spelling';
import { saysLimit, subjectOfName } from './names';
import type { Verdict } from './verdict';

const UNRELEASED = /^(?:main|master|head|dev|development|next|unreleased|nightly)\b/i;

/** In a compatibility table, the row of a release says what was true of that release. */
export function isPastRow({ row = '', token }: Mention): boolean {
  const [release] = findTokens(row);
  // A record that is keyed by the Kubernetes version itself is no release's row.
  return (
    release !== undefined && !`${plainVersion(token)}.`.startsWith(`${plainVersion(release)}.`)
  );
}

/** A cell is a pin in the row for unreleased work, or as the one value of a named setting. */
export function judgeCell({
  names: [column = ''],
  row = '',
  before,
  after,
}: Mention): Verdict | undefined {
  if (saysLimit(column.replace(/compat\w*/i, '')) || saysLimit(row)) return undefined;
  if (UNRELEASED.test(row) && /kubernetes|k8s/i.test(column)) {
    return {
      subject: 'kubernetes',
      standing: 'if-current',
      reason: `the row for ${row} in a table of releases`,
    };
  }
  const subject = subjectOfName(row);
  const otherCells = before.replace(/[^|]*$/, '') + after.replace(/^[^|]*/, '');
  const isValue =
    /default|value|version/i.test(column) && findTokens(column + otherCells).length === 0;
  return subject && isValue
    ? { subject, standing: 'if-current', reason: `the row for ${row}` }
    : undefined;
}
