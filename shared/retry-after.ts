import { SECOND } from './rules/time.ts';

/** The wait that a `Retry-After` header asks for, as seconds or as a date. Anything else asks for none. */
export function retryAfterMs(header: string | null | undefined): number | undefined {
  const text = header ?? '';
  const wait = /^\d+$/.test(text) ? Number(text) * SECOND : Date.parse(text) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
