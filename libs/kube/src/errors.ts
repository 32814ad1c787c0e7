import { RefitError } from '@refit/model';

const REMEDIES: Record<number, string> = {
  401: 'Log in to the cluster again.',
  403: 'Use an account that has this permission.',
  404: 'Check the name, the namespace and the context.',
  409: 'Someone else changed it meanwhile. Run the command again.',
};

/** The API server answered, and said no. */
export class ClusterRefusal extends RefitError {
  constructor(
    readonly status: number,
    request: string,
    reason: string,
  ) {
    super(
      `The cluster refused ${request} (${status}): ${reason}`,
      REMEDIES[status] ?? 'Run the command again once that is put right.',
    );
  }
}

/** For `.catch`: turns a refusal with one of `statuses` into `undefined`. */
export function tolerate(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof ClusterRefusal && statuses.includes(error.status)) return undefined;
    throw error;
  };
}
