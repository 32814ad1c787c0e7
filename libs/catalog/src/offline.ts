/** `REFIT_OFFLINE` keeps Refit from asking any source, running a provider's tool or installing Temporal. */
export function isOffline(): boolean {
  return !['', '0', 'false'].includes(process.env.REFIT_OFFLINE?.toLowerCase() ?? '');
}
