import type { MiddlewareHandler } from 'hono';
import { Refusal } from '../../shared/errors.ts';

const MAX_BYTES = 1024 * 1024;
const MOST_DISCARDED = 32 * MAX_BYTES;

/**
 * Refuses a body past 1 MB. Hono's own limit leaves the rest unread, and a client that is still sending then sees its
 * connection reset, at once or on its next request. This one reads on, keeping nothing.
 */
export const limitBody: MiddlewareHandler = async ({ req }, next) => {
  const { url, method, headers } = req.raw;
  if (method === 'GET' || Number(headers.get('content-length') ?? Number.NaN) <= MAX_BYTES) return next();

  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of req.raw.body ?? []) {
    size += chunk.length;
    if (size <= MAX_BYTES) chunks.push(chunk);
    if (size > MOST_DISCARDED) break;
  }
  if (size > MAX_BYTES) throw new Refusal(413, 'body: must be at most 1 MB');
  req.raw = new Request(url, { method, headers, body: size > 0 ? Buffer.concat(chunks) : null });
  return next();
};
