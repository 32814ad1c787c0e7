/** `REFIT_OFFLINE` keeps Refit from asking any source, and from running a provider's command line. */
export function isOffline(): boolean {
  return !['', '0', 'false'].includes(process.env.REFIT_OFFLINE?.toLowerCase() ?? '');
}
