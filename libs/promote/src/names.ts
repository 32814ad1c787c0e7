import escapeRegExp from 'escape-string-regexp';

/** What is promoted, with each group under its full name. */
export interface Subject {
  groups: string[];
  from: string;
  to: string;
}

/** Matches a version on its own or between punctuation: `v1` in `foo-v1`, but not in `v1beta1`. */
export function versionToken(version: string): RegExp {
  return new RegExp(`(?<![A-Za-z0-9])${version}(?![A-Za-z0-9])`, 'g');
}

/** Matches what follows `GROUP/` in an apiVersion or a request's URL, but not in a folder's path. */
export function afterGroup(groups: string[], pattern: string): RegExp {
  const start = String.raw`(?:^|[^\w./-]|\\n|(?<!\w)/apis/)`;
  return new RegExp(`(?<=${start}(?:${groups.map(escapeRegExp).join('|')})/)${pattern}`, 'g');
}

/** Matches the old version in `GROUP/VERSION`, but not in a finalizer or label that begins so. */
export function oldApiVersion({ groups, from }: Subject): RegExp {
  return afterGroup(groups, `${from}(?![-_.]?[A-Za-z0-9])`);
}

export function withNewVersion(text: string, { from, to }: Subject): string {
  return text.replace(versionToken(from), to);
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** The groups that `name` stands for: itself, or else those that it is the first labels of. */
export function groupsNamed(name: string, known: string[]): string[] {
  const wanted = name.trim().toLowerCase();
  if (known.includes(wanted)) return [wanted];
  return [...new Set(known.filter((group) => group.startsWith(`${wanted}.`)))];
}

export function statusMismatch(version: string, other: string): string {
  return `${version} and ${other} differ in having a status subresource, so a status written through one can be lost through the other.`;
}
