import type { Mention } from '../mentions';
import { isCode } from '../paths';
import { hasPatch } from '../spelling';
import { carriesVersion, isInUrl, isKey } from './clues';
import { isGeneric, saysVersion, wordsOf } from './names';
import { verdict, type Verdict } from './verdict';

const NODE_WORDS = ['ami', 'eks', 'node', 'release'];
const IMAGE_OR_BRANCH = /\/[\w.-]+:$|release[-/]$/;

/** What EKS builds for each minor, under numbers that no catalog has. */
function judgeEksBuild({ names: [name = ''], token }: Mention): Verdict | undefined {
  if (token.suffix.startsWith('-eksbuild')) {
    return verdict('unsure', 'an EKS add-on, whose build has to be looked up');
  }
  const isDated = /^-20\d{6}$/.test(token.suffix);
  return isDated && wordsOf(name).some((word) => NODE_WORDS.includes(word))
    ? verdict('unsure', 'a node image, whose release has to be looked up')
    : undefined;
}

function isUsedAsAnotherVersion({ uses }: Mention): boolean {
  return (uses?.() ?? []).some(({ names: [user = ''] }) => saysVersion(user) && !isGeneric(user));
}

/** A value that nothing names can still repeat what the pins say. */
export function judgeUnnamed(mention: Mention): Verdict | undefined {
  const { names, token, before, path } = mention;
  const [name = ''] = names;
  const build = judgeEksBuild(mention);
  if (build) return build;
  if (carriesVersion(mention) && hasPatch(token)) {
    return verdict('if-same', 'a name that carries the version');
  }
  if (isInUrl(mention) || IMAGE_OR_BRANCH.test(before)) return undefined;
  if (token.digest && wordsOf(name).includes('node')) {
    return { subject: 'kind-image', standing: 'if-current', reason: 'a node image' };
  }
  if (carriesVersion(mention) && token.separator !== '_') {
    return verdict('if-current', 'a name that carries the version');
  }
  if (isUsedAsAnotherVersion(mention) && !isKey(mention)) return undefined;
  if (
    isKey(mention) ||
    isGeneric(name) ||
    /^versions?|by_?version$|\.(?:must)?parse\w*$/i.test(name)
  ) {
    return verdict('if-window', 'it repeats the versions of other pins');
  }
  if (saysVersion(name) || isCode(path)) return undefined;
  return verdict('if-same', 'a version on the same minor as the pins');
}
