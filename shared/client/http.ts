import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { errorAnswer } from '../contract/answers.ts';
import { parse } from '../contract/parse.ts';
import { retryAfterMs } from '../retry-after.ts';
import { HOUR, SECOND } from '../rules/time.ts';
import { backoff, timerMs } from './backoff.ts';
import { type ErrorCode, FillwatchError, invalid, refusing } from './error.ts';
import { toJson } from './wire.ts';

export type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

export interface ConnectionOptions {
  /** The deployment's address, with or without a path prefix. */
  url: string;
  key: string;
  /** For one attempt, answer included. Default 30 s, since a contended write may take the server 20. */
  timeoutMs?: number;
  /** Attempts after the first. Default 3. */
  retries?: number;
  /** Send the key in the clear to a host other than this machine. */
  allowHttp?: boolean;
}

export interface CallOptions {
  query?: Record<string, string | number | bigint | boolean | Date | null | undefined>;
  body?: unknown;
  /** Whether it may be sent again when it may have taken effect already. Default: GET and PUT may. */
  repeatable?: boolean;
  signal?: AbortSignal;
}

export interface Answered<Answer> {
  status: number;
  headers: Headers;
  /** Absent with 204 and 304. */
  answer: Answer;
}

/** A call that is told to wait for longer fails instead, and its caller decides. */
const LONGEST_RETRY_AFTER = 30 * SECOND;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const settings = z.object({
  url: z
    .string()
    .trim()
    .pipe(z.url({ protocol: /^https?$/, error: 'must be a URL that starts with https://' }))
    .transform((text) => new URL(text))
    .refine((url) => !url.username && !url.password && !url.search, 'must have no user name, password or query'),
  // fetch would quote an illegal header value in its error.
  key: z
    .string()
    .trim()
    .regex(/^[ -~]+$/, 'must be an API key: one line of ASCII'),
  timeoutMs: timerMs.default(30 * SECOND),
  retries: z.int().min(0).default(3),
  allowHttp: z.boolean().default(false),
});

/** One deployment and one key. */
export class Connection {
  readonly url: string;
  /** Whether a call has ever succeeded. If so, the URL and the key were right. */
  hasWorked = false;
  readonly #key: string;
  readonly #timeoutMs: number;
  readonly #retries: number;

  constructor(options: ConnectionOptions) {
    const { url, key, timeoutMs, retries, allowHttp } = refusing(() => parse(settings, options, 'options'));
    if (url.protocol === 'http:' && !allowHttp && !LOOPBACK.test(url.hostname)) {
      throw invalid('url: must start with https://, or the key would travel in the clear');
    }
    this.url = url.origin + url.pathname.replace(/\/+$/, '');
    this.#key = key;
    this.#timeoutMs = timeoutMs;
    this.#retries = retries;
  }

  /** `path` starts with a slash, and its parameters are already encoded. */
  async call<Answer>(method: Method, path: string, options: CallOptions = {}): Promise<Answer> {
    const { repeatable = method === 'GET' || method === 'PUT', signal } = options;
    for (let failures = 1; ; failures++) {
      try {
        return (await this.attempt<Answer>(method, path, options)).answer;
      } catch (error) {
        if (!(error instanceof FillwatchError && error.transient) || failures > this.#retries) throw error;
        // Only a throttled request is known to have had no effect.
        if (!(repeatable || error.status === 429) || (error.retryAfterMs ?? 0) > LONGEST_RETRY_AFTER) throw error;
        await sleep(backoff(failures, error), undefined, { signal });
      }
    }
  }

  /** One request, for callers with a retry loop of their own. */
  async attempt<Answer>(
    method: Method,
    path: string,
    {
      query = {},
      body,
      signal,
      etag,
      timeoutMs = this.#timeoutMs,
    }: CallOptions & { etag?: string; timeoutMs?: number },
  ): Promise<Answered<Answer>> {
    signal?.throwIfAborted();
    const url = urlOf(this.url, path);
    for (const [name, value] of Object.entries(query)) {
      if (value != null) url.searchParams.set(name, value instanceof Date ? value.toISOString() : String(value));
    }
    const json = body === undefined ? undefined : toJson(body);
    const headers = {
      'x-api-key': this.#key,
      ...(json && { 'content-type': 'application/json' }),
      ...(etag && { 'if-none-match': etag }),
    };

    // Not AbortSignal.any, which on Node 20 leaks on a long-lived signal and can lose a time-out to the collector.
    const request = new AbortController();
    const abort = () => request.abort();
    const timer = setTimeout(abort, timeoutMs).unref();
    signal?.addEventListener('abort', abort);
    let response: Response;
    let text: string;
    try {
      response = await fetch(url, { method, headers, body: json, redirect: 'manual', signal: request.signal });
      text = await response.text();
    } catch (error) {
      signal?.throwIfAborted();
      const cause = request.signal.aborted ? `no answer within ${timeoutMs} ms` : causeOf(error);
      throw new FillwatchError(`Cannot reach Fillwatch at ${this.url}: ${cause}`, {
        code: 'unreachable',
        transient: true,
      });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
    return { status: response.status, headers: response.headers, answer: this.#read(response, text) as Answer };
  }

  #read({ status, ok, headers }: Response, text: string): unknown {
    if (status === 204 || status === 304) return undefined;
    const answer = jsonOf(text);
    if (ok && answer !== undefined) {
      this.hasWorked = true;
      return answer;
    }

    const said = z.object({ message: z.union([z.string(), z.array(z.string())]) }).safeParse(answer).data?.message;
    const what = status >= 300 && status < 400 ? 'a redirect, which is never followed' : "no answer of Fillwatch's";
    // A proxy's error may echo the request's headers.
    const messages = [said ?? `${this.url} gave HTTP ${status}: ${what}`]
      .flat()
      .map((message) => message.replaceAll(this.#key, '[key]'));
    const own = errorAnswer.loose().safeParse(answer).data;
    // An answer that is not Fillwatch's means an outage if this URL has worked before. Otherwise the URL may be wrong.
    const transient = status === 408 || status === 429 || status >= 500 || (!own && this.hasWorked);
    const wait = retryAfterMs(headers.get('retry-after'));
    const code = own?.code as ErrorCode | undefined;
    throw new FillwatchError(messages, {
      code,
      status,
      transient,
      retryAfterMs: wait && Math.min(wait, HOUR),
      answer: own,
    });
  }
}

/**
 * URL parsers resolve `.` and `..` even when encoded, and API Gateway decodes a path before Fillwatch sees it. So an id
 * that is not plain travels in the query, and leaves a `-` in its place.
 */
function urlOf(base: string, path: string): URL {
  const [, route = '', query] = /^\/?([^?]*)\??(.*)$/s.exec(path) ?? [];
  const search = new URLSearchParams(query);
  const parts = route.split('/').map((part) => {
    if (!/^(\.\.?|-)$|%(?!3A)/.test(part)) return part;
    search.append('id', decodeURIComponent(part));
    return '-';
  });
  const url = new URL(`${base}/${parts.join('/')}`);
  url.search = String(search);
  return url;
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function causeOf(error: unknown): string {
  const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  return code ?? message;
}
