import { messageOf, RefitError, SEARCH_ATTRIBUTES } from '@refit/model';
import { Client, Connection } from '@temporalio/client';
import { loadClientConnectConfig } from '@temporalio/envconfig';
import { hasEmbeddedState, joinEmbedded, leaveEmbedded } from './embedded';

const RETENTION_SECONDS = 90 * 86_400;
const KEYWORD = 2;

type ConnectionOptions = ReturnType<typeof loadClientConnectConfig>['connectionOptions'];

/** A connection to the configured Temporal, or else to the embedded one. */
export interface Temporal {
  client: Client;
  connectionOptions: ConnectionOptions;
  embedded: boolean;
  /** The address of a workflow in the Temporal UI, where the UI's is known. */
  linkTo(workflowId: string): string | undefined;
  /** Whether Refit's search attributes are there, after trying to register them. */
  searchable(): Promise<boolean>;
  /** Starts the embedded server again if it has died. */
  revive(): Promise<void>;
  close(): Promise<void>;
}

export function hasTemporalAddress(): boolean {
  return Boolean(loadClientConnectConfig().connectionOptions.address);
}

/** False if no upgrade can exist, which saves starting a server to find that out. */
export function mayHaveUpgrades(): boolean {
  return hasTemporalAddress() || hasEmbeddedState();
}

/** Temporal Cloud does not offer these calls; there, an operator registers the attributes. */
async function registerAttributes(connection: Connection, namespace: string): Promise<boolean> {
  const names = Object.values(SEARCH_ATTRIBUTES);
  const query = names.map((name) => `${name} = 'x'`).join(' AND ');
  const known = await connection.workflowService.countWorkflowExecutions({ namespace, query }).then(
    () => true,
    () => false,
  );
  if (known) return true;
  const searchAttributes = Object.fromEntries(names.map((name) => [name, KEYWORD]));
  await connection.operatorService
    .addSearchAttributes({ namespace, searchAttributes })
    .catch(() => undefined);
  // New attributes take a moment to reach every part of a cluster, so only later upgrades use them.
  return false;
}

export async function openTemporal(): Promise<Temporal> {
  const configured = loadClientConnectConfig();
  const server = configured.connectionOptions.address ? undefined : await joinEmbedded();
  const connectionOptions = server ? { address: server.address } : configured.connectionOptions;
  const namespace = (!server && configured.namespace) || 'default';
  const ui = server?.ui ?? process.env.REFIT_TEMPORAL_UI?.replace(/\/$/, '');

  const connection = await Connection.connect(connectionOptions).catch((error: unknown) => {
    throw new RefitError(
      `Temporal at ${connectionOptions.address} cannot be reached: ${messageOf(error)}`,
      'Check TEMPORAL_ADDRESS, or unset it to use the embedded server.',
    );
  });
  if (server) {
    const config = { workflowExecutionRetentionTtl: { seconds: RETENTION_SECONDS as never } };
    await connection.workflowService.updateNamespace({ namespace, config }).catch(() => undefined);
  }
  return {
    client: new Client({ connection, namespace }),
    connectionOptions,
    embedded: server !== undefined,
    linkTo: (workflowId) =>
      ui && `${ui}/namespaces/${namespace}/workflows/${encodeURIComponent(workflowId)}`,
    searchable: async () => server !== undefined || registerAttributes(connection, namespace),
    async revive() {
      if (server) await joinEmbedded();
    },
    async close() {
      await connection.close();
      if (server) await leaveEmbedded();
    },
  };
}

export async function withTemporal<T>(use: (temporal: Temporal) => Promise<T>): Promise<T> {
  const temporal = await openTemporal();
  try {
    return await use(temporal);
  } finally {
    await temporal.close();
  }
}
