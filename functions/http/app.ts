import { createHash, randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { type Context as Exchange, Hono } from 'hono';
import { parse } from '../../shared/contract/parse.ts';
import { mayActAs, type Role } from '../../shared/contract/roles.ts';
import { Refusal } from '../../shared/errors.ts';
import type { ApiKey } from '../../shared/store/kinds/keys.ts';
import { getItem } from '../../shared/store/read.ts';
import { findKey } from '../../shared/usecases/access/keys.ts';
import type { Context } from '../../shared/usecases/context.ts';
import { limitBody } from './body-limit.ts';
import type { Endpoint } from './endpoint.ts';

export interface AppEnv {
  /** API Gateway's, on AWS. */
  Bindings: { requestContext?: { requestId: string }; event?: { rawPath: string } };
  Variables: { requestId: string; key: ApiKey };
}
export type App = Hono<AppEnv>;

/** An HTTP app that serves these endpoints, with the contract's keys, limits and errors. */
export function createApp<C extends Context>(context: C, endpoints: readonly Endpoint<C>[]): App {
  const app: App = new Hono({ strict: false });
  app.use(async (exchange, next) => {
    exchange.set('requestId', exchange.env?.requestContext?.requestId ?? randomUUID());
    exchange.header('x-request-id', exchange.get('requestId'));
    exchange.header('x-content-type-options', 'nosniff');
    exchange.header('cache-control', 'no-store');
    await next();
  });
  app.get('/health', async (exchange) => {
    // No item has this key, so only the table itself can make the read fail.
    await getItem(context, { pk: 'health', sk: '-' }).catch((cause) => {
      throw new Refusal(503, 'Fillwatch cannot read its table. The log has the cause.', { cause });
    });
    return exchange.json({ status: 'ok' });
  });
  for (const endpoint of endpoints) {
    app.on(
      endpoint.method,
      routeOf(endpoint.path),
      async (exchange, next) => {
        exchange.set('key', await authorise(context, exchange.req.header('x-api-key'), endpoint.role));
        await next();
      },
      limitBody,
      (exchange) => serve(context, endpoint, exchange),
    );
  }
  app.notFound((exchange) =>
    errorResponse(
      exchange,
      new Refusal(404, `There is no route ${exchange.req.method} ${exchange.req.path.slice(0, 200)}`),
    ),
  );
  app.onError((error, exchange) => errorResponse(exchange, disclose(context, error, exchange)));
  return app;
}

/** An order's or swap's id may hold slashes, which API Gateway hands on decoded. */
const routeOf = (path: string) =>
  path.replace(/\{(\w+)\}/g, (_, name) => (/^(order|swap)Id$/.test(name) ? `:${name}{.+}` : `:${name}`));

/** Each `-` in a path takes the next `id` of the query: no proxy or URL parser tidies that, as they do `..` or `%41`. */
function paramsOf({ path }: { path: string }, { req }: Exchange<AppEnv>): Record<string, string | undefined> {
  const ids = [...(req.queries('id') ?? [])];
  const names = [...path.matchAll(/\{(\w+)\}/g)].map(([, name = '']) => name);
  return Object.fromEntries(
    names.map((name) => [name, req.param(name) === '-' ? (ids.shift() ?? '-') : req.param(name)]),
  );
}

async function authorise(context: Context, secret: string | undefined, needed: Role): Promise<ApiKey> {
  if (!secret) throw new Refusal(401, 'x-api-key: is required');
  const key = await findKey(context, secret);
  if (!key) throw new Refusal(401, 'x-api-key: is not a key of this deployment, or has been revoked');
  if (!mayActAs(key.role, needed))
    throw new Refusal(403, `x-api-key: this route is for the ${needed} role, not the ${key.role} role`);
  return key;
}

async function serve<C extends Context>(
  context: C,
  endpoint: Endpoint<C>,
  exchange: Exchange<AppEnv>,
): Promise<Response> {
  const { req } = exchange;
  // `?outcome=&chain=` is how forms and templates say that there is no filter.
  const given = () => Object.fromEntries(Object.entries(req.query()).filter(([, value]) => value !== ''));
  const answer = await endpoint.handle({
    context,
    key: exchange.get('key'),
    params: endpoint.params && parse(endpoint.params, paramsOf(endpoint, exchange), 'path'),
    query: endpoint.query && parse(endpoint.query, given(), 'query'),
    body: endpoint.body && parse(endpoint.body, jsonOf(await req.text())),
  });
  if (!endpoint.answer) return exchange.body(null, 204);

  const text = JSON.stringify(answer);
  if (endpoint.etag) {
    const etag = `"${createHash('sha256').update(text).digest('base64url')}"`;
    exchange.header('etag', etag);
    if (req.header('if-none-match')?.includes(etag)) return exchange.body(null, 304);
  }
  return exchange.body(text, endpoint.status ?? 200, { 'content-type': 'application/json' });
}

/** The content type is not looked at: `curl -d` calls its JSON a form. */
function jsonOf(text: string): unknown {
  try {
    return text.trim() === '' ? {} : JSON.parse(text);
  } catch (error) {
    // V8's message quotes the body, which may hold a secret.
    const position = /at position \d+/.exec(String(error));
    throw new Refusal(400, `body: is not valid JSON${position ? ` ${position[0]}` : ''}`);
  }
}

/** What a caller may learn of an error. A fault of the service is counted, and logged with its request id. */
export function disclose(context: Context, error: unknown, exchange: Exchange<AppEnv>): Refusal {
  const requestId = exchange.get('requestId');
  const isRefusal = error instanceof Refusal;
  if (!isRefusal || error.status >= 500) {
    context.metrics.add('ApiErrors');
    // The route and not the path, which can hold a sign-in token.
    context.log.error('A request failed', {
      requestId,
      method: exchange.req.method,
      route: exchange.req.routePath,
      error,
    });
  }
  return isRefusal ? error : new Refusal(500, `Something went wrong inside Fillwatch. The request id is ${requestId}.`);
}

/** These routes match LI.FI's field for field, so their errors have no `code`. */
const AS_LIFI = /^\/(api\/v1\/solver\/(un)?register|solver-api)\b/;

function errorResponse(exchange: Exchange<AppEnv>, refusal: Refusal): Response {
  const { status, messages, details } = refusal;
  const code = AS_LIFI.test(exchange.req.path) ? undefined : refusal.code;
  if (status === 503) exchange.header('retry-after', '1');
  const message = messages.length === 1 ? messages[0] : messages;
  return exchange.json({ statusCode: status, error: STATUS_CODES[status], message, code, ...details }, status);
}
