import { createHmac, randomUUID } from 'node:crypto';
import type { Hook, Repository } from './state';

const DELIVERY_TIMEOUT_MS = 10_000;

async function post({ config }: Hook, event: string, payload: string): Promise<void> {
  const isJson = config.content_type === 'json';
  const body = isJson ? payload : new URLSearchParams({ payload }).toString();
  const signature = createHmac('sha256', config.secret ?? '')
    .update(body)
    .digest('hex');
  const reply = await fetch(config.url, {
    method: 'POST',
    body,
    signal: AbortSignal.timeout(DELIVERY_TIMEOUT_MS),
    headers: {
      'content-type': isJson ? 'application/json' : 'application/x-www-form-urlencoded',
      'x-github-event': event,
      'x-github-delivery': randomUUID(),
      ...(config.secret && { 'x-hub-signature-256': `sha256=${signature}` }),
    },
  });
  await reply.body?.cancel();
}

/** Sends an event once, as GitHub does: a delivery that fails is lost. The payload is abridged. */
export function deliver(repo: Repository, event: string, details: object): void {
  const repository = { id: repo.id, full_name: repo.fullName, html_url: repo.url };
  const payload = JSON.stringify({ ...details, repository });
  for (const hook of repo.hooks) {
    if (!hook.events.includes('*') && !hook.events.includes(event)) continue;
    post(hook, event, payload).catch(() => undefined);
  }
}
