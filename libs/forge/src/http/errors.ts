import { RefitError, printable } from '@refit/model';
import * as z from 'zod';

const LONGEST_REASON = 500;

/** The forge understood a request and said no. */
export class Refusal extends RefitError {
  constructor(
    readonly status: number,
    /** The forge's own words. */
    readonly reason: string,
    request: string,
    remedy: string,
  ) {
    super(`${request} was refused with ${status}${reason && `: ${reason}`}.`, remedy);
  }
}

/** What to tell a person when the token is rejected, and when it may not do something. */
export interface Remedies {
  token: string;
  permission: string;
}

const detail = z.union([z.string(), z.object({ message: z.string() }).transform((e) => e.message)]);
const errorBody = z.object({
  message: z.string().catch(''),
  errors: z.array(detail.catch('')).catch([]),
});

function reasonIn(body: unknown): string {
  const { message, errors = [] } = errorBody.safeParse(body).data ?? {};
  const words = [message, ...errors].filter(Boolean).join(': ');
  return printable(words).trim().replace(/\.$/, '').slice(0, LONGEST_REASON);
}

function remedyFor(status: number, remedies: Remedies): string {
  if (status < 400) return 'The repository or the server has moved. Point `origin` at its address.';
  if (status === 401) return remedies.token;
  if (status === 403) return remedies.permission;
  if (status === 404) return `Check the repository's address. ${remedies.permission}`;
  return 'Put that right on the forge, then try again.';
}

/** A plain error where trying again may help, else a `Refusal`. */
export function errorFor(
  request: string,
  status: number,
  body: unknown,
  remedies: Remedies,
): Error {
  const reason = reasonIn(body);
  if (status >= 500 || status === 408) {
    return new Error(`${request} failed with ${status}${reason && `: ${reason}`}.`);
  }
  return new Refusal(status, reason, request, remedyFor(status, remedies));
}

export function isRefusal(error: unknown, ...statuses: number[]): error is Refusal {
  return error instanceof Refusal && statuses.includes(error.status);
}

/** Undefined where the forge refuses with one of `statuses`. */
export async function unless<T>(statuses: number[], reply: Promise<T>): Promise<T | undefined> {
  try {
    return await reply;
  } catch (error) {
    if (isRefusal(error, ...statuses)) return undefined;
    throw error;
  }
}

/** A reply of another shape may be a proxy's or a maintenance page, so trying again may help. */
export function parseReply<T>(schema: z.ZodType<T>, reply: unknown, request: string): T {
  const parsed = schema.safeParse(reply);
  if (parsed.success) return parsed.data;
  const problem = z.prettifyError(parsed.error).slice(0, LONGEST_REASON);
  throw new Error(`${request} gave a reply that Refit cannot read:\n${problem}`);
}
