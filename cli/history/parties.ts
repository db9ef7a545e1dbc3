import type { Event } from '../../shared/rules/facts.ts';
import type { Address } from '../../shared/rules/ids.ts';

/** Whom and what an event is about. */
export interface Parties {
  /** The order or swap, and whether this is its opening or offer. */
  deal?: { kind: 'order' | 'swap'; id: string; isStart: boolean };
  /** The solver that it names. */
  solverId?: string;
  /** The address that a line's `registeredTo` speaks of. */
  address?: Address;
}

/** Import and the backtest ask here, so a new type of event does not compile until they know what it is about. */
export function partiesTo(event: Event): Parties {
  switch (event.type) {
    case 'order.opened':
      return { deal: order(event, true), solverId: event.quote?.solverId, address: event.exclusiveFor };
    case 'output.filled':
      return { deal: order(event), address: event.filler };
    case 'order.deposited':
    case 'order.refunded':
    case 'order.withdrawn':
      return { deal: order(event) };
    case 'swap.offered':
      return { deal: swap(event, true), solverId: event.solverId };
    case 'swap.submitted':
    case 'swap.confirmed':
    case 'swap.failed':
    case 'swap.expired':
    case 'swap.withdrawn':
      return { deal: swap(event) };
    case 'stream.connected':
    case 'stream.heartbeat':
    case 'stream.disconnected':
      return { solverId: event.solverId };
    case 'chain.indexed':
      return {};
  }
}

const order = ({ orderId: id }: { orderId: string }, isStart = false) => ({ kind: 'order' as const, id, isStart });
const swap = ({ swapId: id }: { swapId: string }, isStart = false) => ({ kind: 'swap' as const, id, isStart });
