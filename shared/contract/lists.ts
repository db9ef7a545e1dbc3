import * as z from 'zod';
import { SWAP_OUTCOMES } from '../rules/makers/swap.ts';
import { ORDER_OUTCOMES, ORDER_REASONS } from '../rules/orders/outcome.ts';
import { chain } from './chain.ts';
import { scalar, Unreadable } from './parse.ts';
import { segment } from './segment.ts';
import { time } from './time.ts';

const LIMIT = 'must be a whole number from 1 to 200';

/** A cursor is a sort key. It only narrows the range that the route chose, so a forged one shows nothing new. */
export const writeCursor = (sortKey: string): string => Buffer.from(`1:${sortKey}`).toString('base64url');

export function readCursor(value: string | number): string {
  const [, sortKey] = /^1:([ -~]{1,200})$/.exec(Buffer.from(String(value), 'base64url').toString()) ?? [];
  if (!sortKey || writeCursor(sortKey) !== value) throw new Unreadable('must be the nextCursor of an earlier page');
  return sortKey;
}

export const pageQuery = z.object({
  limit: z.coerce.number<string>(LIMIT).int(LIMIT).min(1, LIMIT).max(200, LIMIT).default(50),
  cursor: scalar('the nextCursor of the page before', readCursor).optional(),
});

const spanQuery = pageQuery.extend({ from: time.optional(), to: time.optional() });

export const ordersQuery = spanQuery.extend({
  outcome: z.enum(ORDER_OUTCOMES).optional(),
  reason: z.enum(ORDER_REASONS).optional(),
  chain: chain.optional().describe('a destination chain'),
  segment: segment.optional(),
});
export type OrdersQuery = z.output<typeof ordersQuery>;

export const swapsQuery = spanQuery.extend({ outcome: z.enum(SWAP_OUTCOMES).optional() });
export type SwapsQuery = z.output<typeof swapsQuery>;

export interface List<Item> {
  data: Item[];
  nextCursor: string | null;
  /** The damaged items that kept something off this page, if any. */
  damaged?: string[];
}

export const listOf = <Item extends z.ZodType>(item: Item) =>
  z.object({
    data: z.array(item),
    nextCursor: z.string().nullable(),
    damaged: z
      .array(z.string())
      .optional()
      .describe('stored items that cannot be read, and kept something off this page'),
  });

export const asList = <Item>({
  data,
  cursor,
  damaged,
}: {
  data: Item[];
  cursor?: string;
  damaged?: string[];
}): List<Item> => ({
  data,
  nextCursor: cursor === undefined ? null : writeCursor(cursor),
  ...(damaged && { damaged }),
});
