import { lookup } from 'node:dns/promises';
import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { Webhook } from 'standardwebhooks';
import { SECOND } from '../rules/time.ts';
import type { Webhooks } from '../usecases/context.ts';
import { type Resolver, WebhookGuard } from './webhook-guard.ts';

interface Options {
  /** For the local server only. */
  allowLoopback?: boolean;
  resolve?: Resolver;
  timeout?: number;
}

/** Posts Standard Webhooks. Node's own client follows no redirect and reads no proxy setting. */
export function httpWebhooks(options: Options = {}): Webhooks {
  const {
    allowLoopback = false,
    resolve = (hostname) => lookup(hostname, { all: true }),
    timeout = 5 * SECOND,
  } = options;
  const guard = new WebhookGuard(resolve, allowLoopback);
  return {
    objectionTo: (url) => guard.objectionTo(url),
    post: ({ url, secret }, id, body) =>
      new Promise((succeed, fail) => {
        const objection = guard.objectionTo(url);
        if (objection) throw new Error(`its URL ${objection}`);
        // Receivers compare this with their own clock, so it is the real time even under a manual clock.
        const sentAt = new Date();
        const headers = {
          'content-type': 'application/json',
          'user-agent': 'Fillwatch',
          'webhook-id': id,
          'webhook-timestamp': Math.floor(sentAt.getTime() / SECOND),
          'webhook-signature': new Webhook(secret).sign(id, sentAt, body),
        };
        const signal = AbortSignal.timeout(timeout);
        const send = url.startsWith('https:') ? httpsRequest : httpRequest;
        send(url, { method: 'POST', headers, signal, lookup: guard.lookup, agent: false }, (response) => {
          succeed(response.statusCode ?? 0);
          response.destroy();
        })
          .on('error', (error: NodeJS.ErrnoException) =>
            fail(new Error(signal.aborted ? 'no answer in time' : (error.code ?? error.message))),
          )
          // An answer of 101 ends the request with neither a response nor an error.
          .on('close', () => fail(new Error('no answer')))
          .end(body);
      }),
  };
}
