import { Refusal } from './refusal';
import type { Quota, State, User } from './state';

const HOURLY_LIMIT = 5000;
const HOUR_SECONDS = 3600;

export function quotaOf(state: State, { login }: Pick<User, 'login'>): Quota {
  const now = Math.floor(Date.now() / 1000);
  const known = state.quotas.get(login);
  if (known && known.reset > now) return known;
  const quota = { limit: known?.limit ?? HOURLY_LIMIT, used: 0, reset: now + HOUR_SECONDS };
  state.quotas.set(login, quota);
  return quota;
}

export function requireQuota({ used, limit }: Quota, user: User): void {
  if (used >= limit) throw new Refusal(403, `API rate limit exceeded for user ID ${user.id}.`);
}

export function quotaHeaders({ limit, used, reset }: Quota): Record<string, string> {
  return {
    'x-ratelimit-limit': `${limit}`,
    'x-ratelimit-remaining': `${limit - used}`,
    'x-ratelimit-used': `${used}`,
    'x-ratelimit-reset': `${reset}`,
    'x-ratelimit-resource': 'core',
  };
}
