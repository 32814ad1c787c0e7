import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { InputError, messageOf, RefitError } from '@refit/model';

export const LOOPBACK = '127.0.0.1';

const HOST_AND_PORT = /^(?:(?:\[(?<ipv6>[\da-f:.]+)\]|(?<host>[\w.-]*)):)?(?<port>\d+)$/i;
const LAST_PORT = 65_535;
/** GitHub itself gives a delivery up after 10 s, and Enterprise Server after 30 s. */
const REQUEST_LIMIT_MS = 30_000;

export interface ListenAddress {
  host: string;
  port: number;
}

/** A bare port, or `:port`, means loopback. */
export function parseListen(text: string): ListenAddress {
  const { ipv6, host, port } = HOST_AND_PORT.exec(text)?.groups ?? {};
  if (port === undefined || Number(port) > LAST_PORT) {
    throw new InputError(
      `${JSON.stringify(text)} is not an address to listen on.`,
      'Give a port, such as 8080, or a host and a port, such as 0.0.0.0:8080.',
    );
  }
  return { host: ipv6 || host || LOOPBACK, port: Number(port) };
}

export async function listen(
  { host, port }: ListenAddress,
  listener: RequestListener,
): Promise<Server> {
  const server = createServer({ requestTimeout: REQUEST_LIMIT_MS }, listener);
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new RefitError(
      `The worker cannot listen on ${host}:${port}: ${messageOf(error)}`,
      'Give --listen a free port on an address of this machine.',
    );
  });
  return server;
}

export function urlOf(server: Server): string {
  const { address, family, port } = server.address() as AddressInfo;
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`;
}
