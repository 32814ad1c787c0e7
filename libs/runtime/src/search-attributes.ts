import { SEARCH_ATTRIBUTES } from '@refit/model';
import type { Connection } from '@temporalio/client';
import type { Temporal } from './temporal';

const KEYWORD = 2;
const NAMES = Object.values(SEARCH_ATTRIBUTES);

/** Asks with a query, since Temporal Cloud offers no call that lists them. */
export function hasSearchAttributes({ client }: Temporal): Promise<boolean> {
  return client.workflow.count(NAMES.map((name) => `${name} = 'x'`).join(' AND ')).then(
    () => true,
    () => false,
  );
}

/**
 * Registers Refit's search attributes where Temporal allows it, and says whether they can be used.
 * New ones take a moment to reach every part of a cluster, so only later upgrades use them.
 */
export async function ensureSearchAttributes(temporal: Temporal): Promise<boolean> {
  if (temporal.embedded || (await hasSearchAttributes(temporal))) return true;
  const { connection, options } = temporal.client;
  const searchAttributes = Object.fromEntries(NAMES.map((name) => [name, KEYWORD]));
  await (connection as Connection).operatorService
    .addSearchAttributes({ namespace: options.namespace, searchAttributes })
    .catch(() => undefined);
  return false;
}
