/** A failure that retrying cannot cure. The CLI exits 1; a workflow step pauses. */
export class RefitError extends Error {
  readonly exitCode: number = 1;

  /** `message` says what happened and where; `remedy` says what to do next. */
  constructor(
    message: string,
    readonly remedy: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = 'RefitError';
  }
}

/** Wrong usage or unreadable input. The CLI exits 2. */
export class InputError extends RefitError {
  override readonly exitCode: number = 2;
}

/** A service is busy. Trying again after `retryAfterMs` will do. */
export class BusyError extends Error {
  constructor(
    message: string,
    readonly retryAfterMs: number,
  ) {
    super(message);
    this.name = 'BusyError';
  }
}

export function messageOf(error: unknown): string {
  const { message, remedy } = Object(error) as Partial<RefitError>;
  return [message ?? String(error), remedy].filter(Boolean).join(' ');
}
