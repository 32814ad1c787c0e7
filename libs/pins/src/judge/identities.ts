import type { Mention } from '../mentions';
import { isHcl } from '../paths';
import { isInUrl } from './clues';

const ENDS_A_NAME = /[a-z\d][-_]$/i;
const FILE_ENDING = /^[\w-]*\.(?:ya?ml|json|toml|sh|tf|tfvars|md|txt)\b/;
const NAMING_ATTRIBUTE = /^(?:name|name_prefix|bucket|identifier|\w+_name)$/;
const RESOURCE_TYPE = /^(?:aws|google|azurerm|digitalocean|oci|alicloud|linode|kubernetes)_\w+$/;

/** Why a version is part of what identifies something, so that changing it would name another. */
export function identityOf(mention: Mention): string | undefined {
  const { path, before, after, names } = mention;
  if (!ENDS_A_NAME.test(before) || isInUrl(mention)) return undefined;
  if (FILE_ENDING.test(after)) return 'it is part of the name of a file';
  if (/^\/\w/.test(after) && !before.includes('/aws/service/'))
    return 'it is part of the name of a folder';
  const [attribute = '', type = ''] = names.slice(-2);
  const isResourceName =
    isHcl(path) &&
    !before.includes('/') &&
    NAMING_ATTRIBUTE.test(attribute) &&
    RESOURCE_TYPE.test(type);
  return isResourceName ? 'it names a resource, which Terraform would replace' : undefined;
}

/** Whether the version is in the name of its file, or of a folder above. */
export function namesItsFile({ path, token }: Mention): boolean {
  return new RegExp(String.raw`(?<!\d)1[._-]${token.minor}(?!\d)`).test(path);
}

/** A providers file says what clouds offer, and nothing of what the project uses. */
export function isOffering({ names: [list = '', provider = '', ...outer] }: Mention): boolean {
  return (
    outer.length === 0 && /^(?:stable|preview)$/.test(list) && /^(?:gke|eks|aks)$/.test(provider)
  );
}
