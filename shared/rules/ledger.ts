import type { Address, Chain, ScopeKey } from './ids.ts';
import type { Presence, Stream } from './makers/streams.ts';
import type { Swap } from './makers/swap.ts';
import type { Incident } from './operator/incident.ts';
import type { ChainList } from './orders/chain-limit.ts';
import type { Order } from './orders/order.ts';
import { endPauseIfDue } from './pauses/pause.ts';
import type { Progress } from './progress.ts';
import { after, type Conditions, type Decision, newScope, type Scope } from './scopes/scope.ts';
import { reviewStreak } from './unfilled/giving-way.ts';
import type { Pulse } from './unfilled/pulse.ts';

/**
 * What the rules know and can change, in memory. The service backs it with the items of one transaction, and a
 * backtest with plain maps. Values are never changed in place.
 */
export interface Ledger {
  readonly now: number;
  /** The policy and era that apply to one of a solver's scopes, by default its own, or to an order that is nobody's. */
  conditionsOf(solverId: string | undefined, key?: ScopeKey): Conditions;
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
  progress(chain: Chain): Progress | undefined;
  /** Whether any chain has a reader. */
  hasReaders(): boolean;
  putIndexedTo(chain: Chain, at: number): void;
  scope(solverId: string, key: ScopeKey): Scope | undefined;
  /** For a decision that does not change the scope, and that may see it a moment late. */
  peekScope(solverId: string, key: ScopeKey): Scope | undefined;
  putDecision(decision: Decision): void;
  deleteScope(solverId: string, key: ScopeKey): void;
  chainList(solverId: string): ChainList | undefined;
  putChainList(list: ChainList): void;
  pulse(chain: Chain): Pulse | undefined;
  putPulse(pulse: Pulse): void;
}

/** Brings a scope up to the present, applies a rule to it and records the result. */
export function decide(
  ledger: Ledger,
  solverId: string,
  key: ScopeKey,
  rule: (scope: Scope, conditions: Conditions) => Decision,
): void {
  const conditions = ledger.conditionsOf(solverId, key);
  const current = endPauseIfDue(ledger.scope(solverId, key) ?? newScope(solverId, key), conditions);
  const ruled = rule(current.scope, conditions);
  const reviewed = reviewStreak(ruled.scope, conditions);
  ledger.putDecision(after(after(current, ruled), reviewed));
}
