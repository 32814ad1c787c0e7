import type { Mention } from '../mentions';
import { isPage } from '../paths';
import { isTestedFor } from './clues';
import { verdict, type Verdict } from './verdict';

const CDK_CONSTANT = /KubernetesVersion[._]V1_\d\d/g;
const CDK_LEAD = /KubernetesVersion[._]$/;
const ASSIGNS_VERSION = /version\b.*(?:[:=(]|\|\||\?\?) *(?:\w+\.)*KubernetesVersion[._]$/i;
const RUST_LEAD = /k8s-openapi\b/;

/**
 * A version that a library has a name for: `KubernetesVersion.V1_29` in the AWS CDK, or the
 * feature `v1_29` of Rust's k8s-openapi, which each release of it has for five minors only.
 */
export function judgeConstant(mention: Mention): Verdict | undefined {
  const { token, before, lines, path } = mention;
  if (token.separator !== '_' || !(CDK_LEAD.test(before) || RUST_LEAD.test(before)))
    return undefined;
  const isOnlyOne = new Set(lines.text.match(CDK_CONSTANT)).size === 1;
  if (isOnlyOne && ASSIGNS_VERSION.test(before) && !isTestedFor(mention)) {
    return verdict(
      isPage(path) ? 'if-recent' : 'pin',
      "the CDK's constant for a cluster's version",
    );
  }
  return verdict('unsure', "a library's constant; change it together with the library's release");
}
