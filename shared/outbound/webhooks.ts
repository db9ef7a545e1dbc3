import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { Webhook } from 'standardwebhooks';
import { ADDRESS_TIMEOUT } from '../connections.ts';
import { retryAfterMs } from '../retry-after.ts';
import { SECOND } from '../rules/time.ts';
import { dnsResolver, type Resolver } from './dns.ts';
import { ReceiverBusy, type Webhooks } from './ports.ts';
import { WebhookGuard } from './webhook-guard.ts';

interface Options {
  /** For the local server only. */
  allowLoopback?: boolean;
  resolve?: Resolver;
  timeout?: number;
}

/** The least that Standard Webhooks recommends. It fits the end of a sweep's minute, and a request's 29 s. */
const TIMEOUT = 15 * SECOND;
/** Standard Webhooks takes these as a request to slow down. */
const OVERLOADED = [429, 502, 504];

/** Posts Standard Webhooks. Node's own client follows no redirect and reads no proxy setting. */
export function httpWebhooks(options: Options = {}): Webhooks {
  const { allowLoopback = false, resolve = dnsResolver(), timeout = TIMEOUT } = options;
  const guard = new WebhookGuard(resolve, allowLoopback);
  const connection = { lookup: guard.lookup, agent: false, autoSelectFamilyAttemptTimeout: ADDRESS_TIMEOUT };
  return {
    objectionTo: (url) => guard.objectionTo(url),
    post: ({ url, secret }, id, body) =>
      new Promise<IncomingMessage>((succeed, fail) => {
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
        send(url, { method: 'POST', headers, signal, ...connection }, (response) => {
          succeed(response);
          response.destroy();
        })
          .on('error', (error: NodeJS.ErrnoException) =>
            fail(new Error(signal.aborted ? 'no answer in time' : causeOf(error))),
          )
          // An answer of 101 ends the request with neither a response nor an error.
          .on('close', () => fail(new Error('no answer')))
          .end(body);
      }).then(statusUnlessBusy),
  };
}

function statusUnlessBusy({ statusCode: status = 0, headers }: IncomingMessage): number {
  const wait = retryAfterMs(headers['retry-after']) ?? 0;
  if (OVERLOADED.includes(status) || (wait > 0 && status >= 300 && status !== 410))
    throw new ReceiverBusy(status, wait);
  return status;
}

/** Node's codes, by what the receiver's owner should look at. */
const CAUSES = [
  [/^ECONNREFUSED/, 'its host refused the connection'],
  [/^(ECONNRESET|EPIPE)/, 'it closed the connection without an answer'],
  [/^(ETIMEDOUT|EHOST|ENET)/, 'its host cannot be reached'],
  [/^CERT_HAS_EXPIRED/, 'its TLS certificate has expired'],
  [/^ERR_TLS_CERT_ALTNAME/, 'its TLS certificate is for another host'],
  [/CERT|^UNABLE_TO_/, 'its TLS certificate is not trusted'],
  [/^(EPROTO|ERR_SSL|ERR_TLS)/, 'no TLS connection could be made; check that this port serves HTTPS'],
  [/^HPE_/, 'its answer is not HTTP'],
] as const;

/** An error without a code is Fillwatch's own, and is in words already. */
const causeOf = ({ code, message }: NodeJS.ErrnoException): string =>
  code === undefined ? message : (CAUSES.find(([codes]) => codes.test(code))?.[1] ?? 'the connection failed');
