import type { IncomingMessage, RequestListener } from 'node:http';
import { messageOf } from '@refit/model';

export interface Reply {
  status: number;
  text: string;
}

export type Route = (request: IncomingMessage) => Promise<Reply>;

/** Prometheus's text format, which is plain text to everyone else. */
const CONTENT_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

/** Serves `routes`, whose keys are such as `GET /healthz`. A route that throws answers 503. */
export function router(routes: Record<string, Route>): RequestListener {
  async function answer(request: IncomingMessage): Promise<Reply> {
    const method = request.method === 'HEAD' ? 'GET' : request.method;
    const route = routes[`${method} ${request.url?.split('?')[0]}`];
    if (!route) return { status: 404, text: `The routes are ${Object.keys(routes).join(', ')}.` };
    return route(request).catch((error: unknown) => ({ status: 503, text: messageOf(error) }));
  }

  return (request, response) => {
    void answer(request).then(({ status, text }) =>
      response.writeHead(status, { 'content-type': CONTENT_TYPE }).end(`${text.trimEnd()}\n`),
    );
  };
}
