import type { OfferedSwap } from '../../shared/rules/makers/swap.ts';
import type { OpenedOrder } from '../../shared/rules/orders/order.ts';
import { type Place, placeOf } from '../../shared/rules/orders/wait.ts';
import type { SkipReason } from '../../shared/rules/selection/selection.ts';
import type { Deal } from '../history/load.ts';
import type { MemoryLedger } from './ledger.ts';

/** What one replay knows of a deal, until nothing can change it any more. */
export interface Dossier {
  deal: Deal;
  ledger: MemoryLedger;
  /** Why its solver would not have won it. */
  skip: SkipReason | undefined;
  /** No line of it is left to come, though a sweep can still decide it or a blackout excuse it. */
  isComplete: boolean;
  /** Its entry in the sweeper's queues. An earlier one is void. */
  queued?: Place;
}

/** The deal's order or swap, once it is opened or offered. */
export function recordOf({ deal, ledger }: Dossier): OpenedOrder | OfferedSwap | undefined {
  if (deal.kind === 'swap') {
    const swap = ledger.swap(deal.id);
    return swap?.offer && swap;
  }
  const order = ledger.order(deal.id);
  return order?.opening && order;
}

/** Where the deal waits for a sweep, if it does. */
export function placeOfDeal(dossier: Dossier): Place | undefined {
  const record = recordOf(dossier);
  if (!record || 'opening' in record) return placeOf(record);
  return record.verdict.reason === 'waiting' ? { queue: 'judgement', at: record.dueAt } : undefined;
}
