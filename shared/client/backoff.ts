import * as z from 'zod';
import { SECOND } from '../rules/time.ts';
import type { Failure } from './error.ts';

const FIRST_BACKOFF = 200;
export const LONGEST_BACKOFF = 5 * SECOND;
/** How long to wait after this many failures: exponential with jitter, and never less than Retry-After. */
export function backoff(failures: number, { retryAfterMs = 0 }: Failure): number {
  const most = Math.min(LONGEST_BACKOFF, FIRST_BACKOFF * 2 ** (failures - 1));
  return Math.max(retryAfterMs, most / 2) + (Math.random() * most) / 2;
}

/** Timers overflow at 2^31 ms, and then fire at once. */
export const timerMs = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);
