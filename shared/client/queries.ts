import type { List } from '../contract/lists.ts';
import type { SwapOutcome } from '../rules/makers/swap.ts';
import type { OrderOutcome, OrderReason } from '../rules/orders/outcome.ts';
import type { Id } from './auction.ts';
import { invalid } from './error.ts';

export type PageQuery = { limit?: number; cursor?: string };
type SpanQuery = PageQuery & { from?: Date | string | number; to?: Date | string | number };
export type OrdersQuery = SpanQuery & { outcome?: OrderOutcome; reason?: OrderReason; chain?: Id; segment?: string };
export type SwapsQuery = SpanQuery & { outcome?: SwapOutcome };

/** An id as one part of a path. */
export function pathPart(id: Id): string {
  if (id === '') throw invalid('An id cannot be empty');
  return encodeURIComponent(String(id));
}

/** Every item of a list, page after page: `everyItem((page) => solver.orders({ ...page, outcome: 'missed' }))`. */
export async function* everyItem<Item>(read: (page: PageQuery) => Promise<List<Item>>): AsyncGenerator<Item> {
  let cursor: string | undefined;
  do {
    const { data, nextCursor } = await read({ limit: 200, cursor });
    yield* data;
    cursor = nextCursor ?? undefined;
  } while (cursor);
}
