import type { Address, Chain, ScopeKey } from './ids.ts';
import type { Incident } from './incident.ts';
import type { Order } from './order.ts';
import { settle } from './pause.ts';
import { type Decision, inTurn, type Moment, newScope, type Scope } from './scope.ts';
import type { Presence, Stream } from './streams.ts';
import type { Swap } from './swap.ts';

/**
 * What the rules know and can change, in memory. The service backs it with the items of one transaction, and a
 * backtest with plain maps. Values are never changed in place.
 */
export interface Ledger {
  readonly now: number;
  /** The policy and era that apply to a solver, or to an order that is nobody's. */
  momentOf(solverId: string | undefined): Moment;
  registrantOf(address: Address): string | undefined;
  incidents(): readonly Incident[];

  order(orderId: string): Order | undefined;
  putOrder(order: Order): void;
  swap(swapId: string): Swap | undefined;
  putSwap(swap: Swap): void;
  stream(solverId: string, streamId: string): Stream | undefined;
  putStream(stream: Stream): void;
  presence(solverId: string): Presence | undefined;
  putPresence(presence: Presence): void;
  indexedTo(chain: Chain): number | undefined;
  putIndexedTo(chain: Chain, at: number): void;
  scope(solverId: string, key: ScopeKey): Scope | undefined;
  putDecision(decision: Decision): void;
}

/** Settles a scope, applies a rule to it and records the result. */
export function decide(
  ledger: Ledger,
  solverId: string,
  key: ScopeKey,
  rule: (scope: Scope, moment: Moment) => Decision,
): void {
  const moment = ledger.momentOf(solverId);
  ledger.putDecision(
    inTurn(
      ledger.scope(solverId, key) ?? newScope(solverId, key),
      (scope) => settle(scope, moment),
      (scope) => rule(scope, moment),
    ),
  );
}
