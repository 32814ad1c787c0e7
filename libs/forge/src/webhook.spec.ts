import { createHmac } from 'node:crypto';
import { InputError } from '@refit/model';
import { readWebhook } from './webhook';

const repository = { full_name: 'team/app', html_url: 'https://example.com/git/team/app' };
const payload = JSON.stringify({ repository });

function signed(event, body, secret = 'secret') {
  const signature = createHmac('sha256', secret).update(body).digest('hex');
  return { 'x-github-event': event, 'x-hub-signature-256': `sha256=${signature}` };
}

it.each([
  'pull_request_review',
  'pull_request_rejected',
  'issue_comment',
  'status',
  'check_run',
  'push',
])('names the repository of a %s event, under a sub-path too', async (event) => {
  expect(await readWebhook(signed(event, payload), payload, 'secret')).toEqual({
    server: 'https://example.com/git',
    name: 'team/app',
  });
});

it("reads a form, which is GitHub's default", async () => {
  const form = new URLSearchParams({ payload }).toString();
  const headers = { ...signed('push', form), 'content-type': 'application/x-www-form-urlencoded' };
  expect(await readWebhook(headers, Buffer.from(form), 'secret')).toMatchObject({
    name: 'team/app',
  });
});

it.each([
  ['ping', payload],
  ['star', payload],
  ['push', '{}'],
])('passes over %s with %s', async (event, body) => {
  expect(await readWebhook(signed(event, body), body, 'secret')).toBeUndefined();
});

it.each([
  ['no signature', { 'x-github-event': 'push' }, payload, 'secret'],
  ['a short signature', { 'x-hub-signature-256': 'sha256=é' }, payload, 'secret'],
  ['a changed body', signed('ping', payload), `${payload} `, 'secret'],
  ['an empty secret', signed('push', payload, ''), payload, ''],
  ['an empty body', signed('push', ''), '', 'secret'],
  ['a body that is not JSON', signed('push', '{'), '{', 'secret'],
])('refuses %s', async (_, headers, body, secret) => {
  await expect(readWebhook(headers, body, secret)).rejects.toThrow(InputError);
});
