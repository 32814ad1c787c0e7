import type { Mention } from '../mentions';

const COMPARED =
  /(?:[<>≥≤]=?|~>|&[gl]t;=?)\s*["'`]?$|[\s"'][~^]$|\b(?:pre|before|after|since|until)[-_](?:k8s[-_]|kube\w*[-_])?$/;
const NOT_COMPARED = /(?:[-=]>|<\/?[\w.-]+\/?>|^\s*>)\s*["'`]?$/;
const OPEN_ENDED =
  /^[`*_"']*(?:\+(?!\w)|%2B|\s*\(?(?:or|and|&) (?:any )?(?:later|newer|higher|above|greater|up\b|beyond|earlier|older|lower|below|before|onwards?|more)|\s+onwards?)/i;

/** A bound, such as `>= 1.21` or "1.21 or later". */
export function isBound({ before, after, lines, line, role, names }: Mention): boolean {
  // An updater's ceiling holds it to the version in use.
  if (names[0] === 'allowedVersions' && /<= *$/.test(before)) return false;
  const continued =
    role === 'prose' ? `${after} ${lines.at(line + 1).replace(/^[\s>]+/, '')}` : after;
  return (COMPARED.test(before) && !NOT_COMPARED.test(before)) || OPEN_ENDED.test(continued);
}
