import type { Mention } from '../mentions';
import { findTokens, hasPatch, isSameVersion } from '../spelling';
import { saysLimit, subjectOfName } from './names';
import { verdict, type Verdict } from './verdict';

const UNRELEASED = /^(?:main|master|head|dev|development|next|latest|unreleased|nightly)\b/i;

/** In a compatibility table, the row of a release says what was true of that release. */
export function isPastRow({ row = '', token }: Mention): boolean {
  const [release] = findTokens(row);
  // A record that is keyed by the Kubernetes version itself is no release's row.
  return release !== undefined && !isSameVersion(release, token);
}

/** A cell is a pin in the row for unreleased work, as a cluster's patch, or as a setting's value. */
export function judgeCell({
  names: [column = ''],
  row = '',
  before,
  after,
  token,
}: Mention): Verdict | undefined {
  if (saysLimit(column.replace(/compat\w*/i, '')) || saysLimit(row)) return undefined;
  if (UNRELEASED.test(row) && /kubernetes|k8s/i.test(column)) {
    return verdict('if-current', `the row for ${row} in a table of releases`);
  }
  const otherCells = before.replace(/[^|]*$/, '') + after.replace(/^[^|]*/, '');
  // Another cell names a file or an image that was built for this version.
  if (new RegExp(String.raw`\w[-_]v?1[._-]${token.minor}\b`).test(otherCells)) return undefined;
  if (
    /kubernetes|k8s|cluster/i.test(column) &&
    hasPatch(token) &&
    row !== '' &&
    !/since|introduc|requir/i.test(column)
  ) {
    return verdict('if-current', `the column for ${column}`);
  }
  const field = /(\w+) += [^=<]*$/.exec(before)?.[1] ?? '';
  const owner = subjectOfName(field);
  if (owner) return { subject: owner, standing: 'if-current', reason: `named ${field}` };
  const subject = subjectOfName(row);
  const isValue =
    /default|value|version/i.test(column) && findTokens(column + otherCells).length === 0;
  return subject && isValue
    ? { subject, standing: 'if-current', reason: `the row for ${row}` }
    : undefined;
}
