import { messageOf, RefitError } from '@refit/model';

export interface Result {
  state: 'ok' | 'warning' | 'failed';
  detail: string;
  remedy?: string;
}

export interface Finding extends Result {
  name: string;
}

export function ok(detail: string): Result {
  return { state: 'ok', detail };
}

export function warning(detail: string, remedy: string): Result {
  return { state: 'warning', detail, remedy };
}

/** A check fails by throwing, with the error that an upgrade would have met. */
export async function examine(name: string, check: () => Promise<Result>): Promise<Finding> {
  try {
    return { name, ...(await check()) };
  } catch (error) {
    return error instanceof RefitError
      ? { name, state: 'failed', detail: error.message, remedy: error.remedy }
      : { name, state: 'failed', detail: messageOf(error), remedy: 'Check that it is up.' };
  }
}
