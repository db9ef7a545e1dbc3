import * as z from 'zod';
import { type OfferedSwap, SWAP_OUTCOMES, SWAP_REASONS, type Swap } from '../../rules/makers/swap.ts';
import { keyed } from '../key-pattern.ts';
import type { IndexPlace, Kind } from '../kind.ts';
import { judgeQueueOf } from '../queues.ts';
import { stored } from '../stored.ts';
import type { Key } from '../table.ts';
import { absent, count, entry, excuse, flag, instant } from './fields.ts';
import { excusesOf, inSequence, keptUntil } from './orders.ts';

const recorded = { at: instant, recordedAt: instant };
const ending = z.object({ ...recorded, detail: z.string().optional(), txHash: z.string().optional() }).optional();

const early = {
  swapId: z.string(),
  submitted: z
    .object({
      ...recorded,
      messageHash: z.string().optional(),
      missingSigners: z.array(count).optional(),
      unreadable: flag,
      tampered: flag,
      unsigned: flag,
    })
    .optional(),
  confirmed: ending,
  failed: ending,
  expired: ending,
  withdrawn: ending,
};

const offered = z.object({
  ...early,
  offer: z.object({
    ...recorded,
    solverId: z.string(),
    streamId: z.string().optional(),
    messageHash: z.string().optional(),
    laterVersion: flag,
  }),
  deadline: instant,
  makerSigner: count.optional(),
  dueAt: instant,
  entry,
  verdict: z.object({ outcome: z.enum(SWAP_OUTCOMES), reason: z.enum(SWAP_REASONS) }),
  backfilled: flag,
  waitOverAt: instant.optional(),
  venueLost: flag,
  excusedBy: excuse.optional(),
});

const SWAP_PREFIX = 'swap#';
export const swapIdOf = ({ pk }: Key) => pk.slice(SWAP_PREFIX.length);
export const swapsOf = (solverId: string) => `swaps#${solverId}`;
export const unfilledOf = (solverId: string) => `unfilled#${solverId}`;

export const swaps: Kind<Swap, { swapId: string }> = {
  key: keyed(`${SWAP_PREFIX}{swapId}`),
  fromKey: (key) => ({ swapId: swapIdOf(key) }),
  schema: stored(z.union([offered, z.object({ ...early, offer: absent })])),
  expiresAt(swap) {
    if (swap.offer && swap.verdict.reason === 'waiting') return undefined;
    const facts = [swap.offer, swap.submitted, swap.confirmed, swap.failed, swap.expired, swap.withdrawn];
    return keptUntil(facts, swap.offer && swap.waitOverAt);
  },
  list: (swap) => swap.offer && place(swap, swapsOf(swap.offer.solverId), swap.offer.at),
  sparse(swap) {
    if (!swap.offer) return undefined;
    const { offer, verdict } = swap;
    if (verdict.outcome === 'unfilled') return place(swap, unfilledOf(offer.solverId), offer.at);
    if (verdict.reason === 'excused' && swap.excusedBy?.type === 'incident')
      return place(swap, excusesOf(swap.excusedBy), offer.at);
    return verdict.reason === 'waiting' ? place(swap, judgeQueueOf(offer.solverId), swap.dueAt) : undefined;
  },
};

const place = (swap: OfferedSwap, partition: string, at: number): IndexPlace => ({
  partition,
  sort: inSequence(at, swap.entry.number),
});
