import * as z from 'zod';
import type { OpenedOrder, Order } from '../../rules/order.ts';
import { ORDER_OUTCOMES, ORDER_REASONS } from '../../rules/outcome.ts';
import { EXCLUSIONS } from '../../rules/terms.ts';
import { RECORDS_KEPT, sortable } from '../../rules/time.ts';
import type { Kind, Place } from '../kind.ts';
import { heldBy, judgeQueueOf } from '../queues.ts';
import { stored } from '../stored.ts';
import { absent, address, alone, amount, chain, count, entry, flag, instant } from './fields.ts';

const recorded = { at: instant, recordedAt: instant, txHash: z.string().optional() };

const early = {
  orderId: z.string(),
  fills: z.array(z.object({ ...recorded, filler: address, outputIndex: count, fillerSolverId: z.string().optional() })),
  refund: z.object(recorded).optional(),
};

const opened = z.object({
  ...early,
  opening: z.object({
    ...recorded,
    originChain: chain,
    fillDeadline: instant,
    outputs: z.array(z.object({ chain, hasCall: flag })),
    outputCount: count.optional(),
    exclusiveFor: address.optional(),
    exclusiveUntil: instant.optional(),
    inputAmount: amount.optional(),
    quote: z
      .object({
        solverId: z.string(),
        issuedAt: instant,
        expiresAt: instant,
        inputAmount: amount,
        quoteId: z.string().optional(),
        exclusiveFor: address.optional(),
      })
      .optional(),
  }),
  terms: z.union([
    z.object({ solverId: z.string(), windowEndsAt: instant, waitEndsAt: instant, dueAt: instant, exclusion: absent }),
    z.object({ solverId: z.string().optional(), windowEndsAt: instant.optional(), exclusion: z.enum(EXCLUSIONS) }),
  ]),
  entries: z.array(entry),
  verdict: z.object({ outcome: z.enum(ORDER_OUTCOMES), reason: z.enum(ORDER_REASONS) }),
  backfilled: flag,
  waitOverAt: instant.optional(),
  heldBy: chain.optional(),
  excusedBy: z.string().optional(),
});

export const ORDER_PREFIX = 'order#';
export const ordersOf = (solverId: string) => `orders#${solverId}`;
export const missesOf = (solverId: string) => `missed#${solverId}`;

/** By time and, within an instant, in the order of recording. */
export const inSequence = (at: number, number = 0) => `${sortable(at)}.${number.toString(36).padStart(7, '0')}`;

/** An order or a swap is kept for a while after its last fact, and after a sweep's verdict. */
export const keptUntil = (facts: readonly ({ recordedAt: number } | undefined)[], waitOverAt = 0): number =>
  Math.max(waitOverAt, ...facts.map((fact) => fact?.recordedAt ?? 0)) + RECORDS_KEPT;

export const orders: Kind<Order, { orderId: string }> = {
  key: ({ orderId }) => alone(ORDER_PREFIX + orderId),
  fromKey: ({ pk }) => ({ orderId: pk.slice(ORDER_PREFIX.length) }),
  schema: stored(z.union([opened, z.object({ ...early, opening: absent })])),
  expiresAt(order) {
    // A pending order holds a place in a trial, so it stays until it is judged, however long its chain is stalled.
    if (order.opening && order.verdict.outcome === 'pending') return undefined;
    const facts = [order.opening, order.refund, ...order.fills];
    return keptUntil(facts, order.opening && order.waitOverAt);
  },
  list: (order) =>
    order.opening && order.terms.solverId !== undefined
      ? place(order, ordersOf(order.terms.solverId), order.opening.at)
      : undefined,
  sparse(order) {
    if (!order.opening || order.terms.exclusion) return undefined;
    const { terms, verdict } = order;
    if (verdict.outcome === 'missed') return place(order, missesOf(terms.solverId), order.opening.at);
    if (verdict.outcome !== 'pending') return undefined;
    return order.heldBy
      ? place(order, heldBy(order.heldBy), terms.waitEndsAt)
      : place(order, judgeQueueOf(terms.solverId), terms.dueAt);
  },
};

const place = (order: OpenedOrder, partition: string, at: number): Place => ({
  partition,
  sort: inSequence(at, order.entries[0]?.number),
});
