import type { Event, Repeat } from './facts.ts';
import type { Chain } from './ids.ts';
import type { Ledger } from './ledger.ts';
import { applyStreamEvent } from './makers/apply-stream.ts';
import { applySwapEvent } from './makers/apply-swap.ts';
import type { SwapVerdict } from './makers/swap.ts';
import { applyOrderEvent, refuseOldFill } from './orders/apply.ts';
import type { OrderVerdict } from './orders/outcome.ts';
import { OLDEST_FACT } from './time.ts';

export const EVENT_STATUSES = ['recorded', 'duplicate', 'conflict', 'too_old'] as const;

type Receipt = { status: (typeof EVENT_STATUSES)[number]; message?: string };

export type EventResult = Receipt & Partial<OrderVerdict | SwapVerdict>;

/** Folds one event into the ledger. The result carries the order's or swap's verdict after it. */
export function applyEvent(ledger: Ledger, event: Event, backfill = false): EventResult {
  const { status, message }: Receipt =
    event.at < ledger.now - OLDEST_FACT ? refuseOld(ledger, event) : (record(ledger, event, backfill) ?? RECORDED);
  const verdict = verdictOn(ledger, event);
  return { status, message, outcome: verdict?.outcome, reason: verdict?.reason } as EventResult;
}

const TOO_OLD = { status: 'too_old' } as const;
const RECORDED = { status: 'recorded' } as const;

const refuseOld = (ledger: Ledger, event: Event) =>
  (event.type === 'output.filled' && refuseOldFill(ledger, event)) || TOO_OLD;

function record(ledger: Ledger, event: Event, backfill: boolean): Repeat | undefined {
  switch (event.type) {
    case 'order.opened':
    case 'output.filled':
    case 'order.deposited':
    case 'order.refunded':
    case 'order.withdrawn':
      return applyOrderEvent(ledger, event, backfill);
    case 'stream.connected':
    case 'stream.heartbeat':
    case 'stream.disconnected':
      return applyStreamEvent(ledger, event);
    case 'chain.indexed':
      return applyIndexed(ledger, event.chain, event.at);
    default:
      return applySwapEvent(ledger, event, backfill);
  }
}

function verdictOn(ledger: Ledger, { orderId, swapId }: { orderId?: string; swapId?: string; at: number }) {
  const order = orderId === undefined ? undefined : ledger.order(orderId);
  const swap = swapId === undefined ? undefined : ledger.swap(swapId);
  return order?.opening ? order.verdict : swap?.offer && swap.verdict;
}

/** Progress only moves forward: an earlier report says nothing that is not already known. */
function applyIndexed(ledger: Ledger, chain: Chain, at: number): Repeat | undefined {
  if (at <= (ledger.progress(chain)?.indexedTo ?? -1)) return { status: 'duplicate' };
  ledger.putIndexedTo(chain, at);
  return undefined;
}
