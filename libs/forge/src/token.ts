import { RefitError } from '@refit/model';

const FITS_A_HEADER = /^[!-~]+$/;

/** The first of these variables that is set. */
export function tokenFrom(...variables: string[]): string | undefined {
  for (const variable of variables) {
    const token = process.env[variable]?.trim();
    if (!token) continue;
    if (FITS_A_HEADER.test(token)) return token;
    // Left to `fetch`, the complaint would quote the token.
    throw new RefitError(
      `${variable} holds a space, a line break or another character that no token has.`,
      'Set it to the token alone.',
    );
  }
  return undefined;
}

export function basicAuthorization(user: string, token: string): string {
  return `Basic ${Buffer.from(`${user}:${token}`).toString('base64')}`;
}
