import * as z from 'zod';
import { ANSWERED_CHECKS, FINDING_REASONS, UNSUPPORTED_CAUSES } from '../../rules/checks/result.ts';
import { type Excuse, nameOfExcuse } from '../../rules/operator/excuse.ts';
import { isCounted, type OpenedOrder, type Order } from '../../rules/orders/order.ts';
import { ORDER_OUTCOMES, ORDER_REASONS } from '../../rules/orders/outcome.ts';
import { EXCLUSIONS } from '../../rules/orders/terms.ts';
import { type Place, placeOf, QUESTIONS } from '../../rules/orders/wait.ts';
import { RECORDS_KEPT, sortable } from '../../rules/time.ts';
import { keyed } from '../key-pattern.ts';
import type { IndexPlace, Kind } from '../kind.ts';
import { chainQueueOf, judgeQueueOf, overdueQueueOf } from '../queues.ts';
import { stored } from '../stored.ts';
import type { Key } from '../table.ts';
import { orderWithChecks, orderWithWait, withTodaysSpellings } from '../upgrades.ts';
import { absent, address, amount, chain, count, entry, excuse, flag, instant, segment } from './fields.ts';

const recorded = { at: instant, recordedAt: instant, txHash: z.string().optional() };

const fill = z.object({
  ...recorded,
  filler: address,
  outputIndex: count.optional(),
  outputHash: z.string().optional(),
  fillerSolverId: z.string().optional(),
});

const output = z.object({
  chain,
  hasCall: flag,
  token: z.string().optional(),
  amount: amount.optional(),
  recipient: address.optional(),
  settler: address.optional(),
  hash: z.string().optional(),
  settlerHash: z.string().optional(),
});

const early = {
  orderId: z.string(),
  fills: z.array(fill),
  refusedFills: z.array(fill).optional(),
  fillsDropped: flag,
  deposits: z.array(z.object({ ...recorded, chain, escrow: address })).optional(),
  refund: z.object(recorded).optional(),
  withdrawal: z.object({ at: instant, recordedAt: instant, detail: z.string().optional() }).optional(),
};

const asking = { chain, since: instant, askAt: instant };
const waiting = z.discriminatedUnion('state', [
  z.object({ state: z.enum(['window', 'fill']) }),
  z.object({ state: z.enum(['refunded', 'reader', 'escrow', 'indexer']), chain }),
  z.object({ state: z.enum(QUESTIONS), ...asking }),
  z.object({ state: z.literal('log'), ...asking, outputIndex: count, block: count }),
  z.object({ state: z.literal('sweep'), at: instant }),
]);

const finding = z.object({
  check: z.enum(ANSWERED_CHECKS),
  reason: z.enum(FINDING_REASONS),
  chain: chain.optional(),
  cause: z.enum(UNSUPPORTED_CAUSES).optional(),
});

const opened = z.object({
  ...early,
  opening: z.object({
    ...recorded,
    originChain: chain,
    fillDeadline: instant,
    outputs: z.array(output),
    outputCount: count.optional(),
    segment: segment.optional(),
    exclusiveFor: address.optional(),
    exclusiveUntil: instant.optional(),
    inputAmount: amount.optional(),
    inputSettler: address.optional(),
    otherOrigins: z.array(chain).optional(),
    quote: z
      .object({
        solverId: z.string(),
        issuedAt: instant,
        expiresAt: instant,
        inputAmount: amount,
        quoteId: z.string().optional(),
        outputs: z.array(z.object({ chain, token: z.string(), amount })).optional(),
        exclusiveFor: address.optional(),
      })
      .optional(),
  }),
  terms: z.union([
    z.object({
      solverId: z.string(),
      windowEndsAt: instant,
      waitEndsAt: instant,
      dueAt: instant,
      depositBy: instant.optional(),
      lateIsMiss: flag,
      segmentIgnored: flag,
      exclusion: absent,
    }),
    z.object({ solverId: z.string().optional(), windowEndsAt: instant.optional(), exclusion: z.enum(EXCLUSIONS) }),
  ]),
  entries: z.array(entry),
  verdict: z.object({ outcome: z.enum(ORDER_OUTCOMES), reason: z.enum(ORDER_REASONS) }),
  backfilled: flag,
  strayFill: fill.optional(),
  waiting: waiting.optional(),
  overdueAt: instant.optional(),
  waitOverAt: instant.optional(),
  answered: z.array(z.object({ question: z.enum(QUESTIONS), chain })).optional(),
  finding: finding.optional(),
  passedChecksAt: instant.optional(),
  excusedBy: excuse.optional(),
  excusedFor: z.object({ chain: chain.optional(), from: instant, to: instant.optional() }).optional(),
});

const ORDER_PREFIX = 'order#';
export const isOrderKey = ({ pk }: Key) => pk.startsWith(ORDER_PREFIX);
export const orderIdOf = ({ pk }: Key) => pk.slice(ORDER_PREFIX.length);
export const ordersOf = (solverId: string) => `orders#${solverId}`;
export const missesOf = (solverId: string) => `missed#${solverId}`;

/** What an incident, or a chain's blackouts, have excused. */
export const excusesOf = (excusedBy: Excuse, chain?: string) =>
  excusedBy.type === 'blackout' ? `excused#blackout#${chain}` : `excused#${nameOfExcuse(excusedBy)}`;

/** By time and, within an instant, in the order of recording. */
export const inSequence = (at: number, number = 0) => `${sortable(at)}.${number.toString(36).padStart(7, '0')}`;

/** An order or a swap is kept for a while after its last fact, and after a sweep's verdict. */
export const keptUntil = (facts: readonly ({ recordedAt: number } | undefined)[], waitOverAt = 0): number =>
  Math.max(waitOverAt, ...facts.map((fact) => fact?.recordedAt ?? 0)) + RECORDS_KEPT;

export const orders: Kind<Order, { orderId: string }> = {
  key: keyed(`${ORDER_PREFIX}{orderId}`),
  fromKey: (key) => ({ orderId: orderIdOf(key) }),
  schema: stored(z.union([opened, z.object({ ...early, opening: absent })])),
  upgrades: [orderWithWait, withTodaysSpellings, orderWithChecks],
  expiresAt(order) {
    // A pending order holds a place in a trial, so it stays until it is judged, however long its chain is stalled.
    if (order.opening && order.verdict.outcome === 'pending') return undefined;
    const { opening, refund, withdrawal, fills, refusedFills = [], deposits = [] } = order;
    const facts = [opening, refund, withdrawal, ...fills, ...refusedFills, ...deposits];
    // An item with no facts records that one was lost to damage. It never expires, so that the opening still finds it.
    if (!facts.some(Boolean)) return undefined;
    return keptUntil(facts, order.opening && Math.max(order.waitOverAt ?? 0, order.passedChecksAt ?? 0));
  },
  list: (order) =>
    order.opening && order.terms.solverId !== undefined
      ? place(order, ordersOf(order.terms.solverId), order.opening.at)
      : undefined,
  sparse(order) {
    if (!isCounted(order)) return undefined;
    const { solverId } = order.terms;
    if (order.verdict.outcome === 'missed') return place(order, missesOf(solverId), order.opening.at);
    const { excusedBy, excusedFor } = order;
    if (order.verdict.reason === 'excused' && excusedBy && excusedFor) {
      // An order that was opened just before its blackout is filed under the blackout's start, to be counted with it.
      return place(order, excusesOf(excusedBy, excusedFor.chain), Math.max(order.opening.at, excusedFor.from));
    }
    const where = placeOf(order);
    return where && place(order, queueOf(where, solverId), where.at);
  },
};

function queueOf(where: Place, solverId: string): string {
  switch (where.queue) {
    case 'overdue':
      return overdueQueueOf(solverId);
    case 'judgement':
      return judgeQueueOf(solverId);
    default:
      return chainQueueOf(where.queue, where.chain);
  }
}

const place = (order: OpenedOrder, partition: string, at: number): IndexPlace => ({
  partition,
  sort: inSequence(at, order.entries[0]?.number),
});
