import * as z from 'zod';
import { optional, scalar, Unreadable } from './parse.ts';

const DETAIL_KEPT = 500;

export const whole = (least: number, most: number) =>
  scalar(`a whole number from ${least} to ${most}`, (value) => {
    const number = /^\d+$/.test(String(value)) ? Number(value) : Number.NaN;
    if (!(number >= least && number <= most)) throw new Unreadable(`must be a whole number from ${least} to ${most}`);
    return number;
  });

export const isTrue = optional(z.boolean().transform((value) => value || undefined));
export const txHash = optional(
  z
    .string()
    .regex(/^[ -~]{0,256}$/, 'must be at most 256 printable ASCII characters')
    .transform((text) => text || undefined),
);

/** An RPC's error can be any length, and is no reason to refuse the fact. */
export const detail = z.string().transform((text) => Buffer.from(text.slice(0, DETAIL_KEPT)).toString());
