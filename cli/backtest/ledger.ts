import type { Address, Chain, ScopeKey } from '../../shared/rules/ids.ts';
import type { Ledger } from '../../shared/rules/ledger.ts';
import type { Presence, Stream } from '../../shared/rules/makers/streams.ts';
import type { Swap } from '../../shared/rules/makers/swap.ts';
import type { ChainList } from '../../shared/rules/orders/chain-limit.ts';
import type { Order } from '../../shared/rules/orders/order.ts';
import { type Policy, type PolicyWithChains, policyFor } from '../../shared/rules/policy.ts';
import type { Progress } from '../../shared/rules/progress.ts';
import type { Conditions, Decision, Scope } from '../../shared/rules/scopes/scope.ts';
import { NO_MINUTES } from '../../shared/rules/unfilled/minutes.ts';
import type { Pulse } from '../../shared/rules/unfilled/pulse.ts';

/** The rules' ledger on plain maps: one policy for every solver, always enforced, with no incidents and no readers. */
export class MemoryLedger implements Ledger {
  now = 0;
  /** Registrations are not events, so the replay says whose each address is. */
  registrantOf: (address: Address) => string | undefined = () => undefined;

  /** The replay forgets each of these once nothing can change it. */
  readonly orders = new Map<string, Order>();
  readonly swaps = new Map<string, Swap>();
  readonly scopes = new Map<string, Map<ScopeKey, Scope>>();
  /** Where a service has an index: the orders that became misses, in that order, and what awaits the next sweep. */
  readonly missed: { orderId: string; openedAt: number; at: number }[] = [];
  readonly pulses: Map<Chain, Pulse>;
  readonly crowdedSolvers = new Set<string>();
  readonly #streams = new Map<string, Stream>();
  readonly #presences = new Map<string, Presence>();
  readonly #progress = new Map<Chain, Progress>();
  readonly #chainLists = new Map<string, ChainList>();
  readonly #deployment: PolicyWithChains;
  readonly #policies = new Map<ScopeKey, Policy>();
  readonly #onDecision: (decision: Decision, before: Scope | undefined) => void;

  constructor(
    deployment: PolicyWithChains,
    onDecision: (decision: Decision, before: Scope | undefined) => void,
    pulses = new Map<Chain, Pulse>(),
  ) {
    this.pulses = pulses;
    this.#deployment = deployment;
    this.#onDecision = onDecision;
  }

  conditionsOf(_: string | undefined, key: ScopeKey = 'solver'): Conditions {
    let policy = this.#policies.get(key);
    if (!policy) {
      policy = policyFor({ deployment: this.#deployment }, key);
      this.#policies.set(key, policy);
    }
    return { now: this.now, policy, era: 0 };
  }

  incidents = () => [];
  hasReaders = () => false;
  order = (orderId: string) => this.orders.get(orderId);
  swap = (swapId: string) => this.swaps.get(swapId);
  putSwap = (swap: Swap) => this.swaps.set(swap.swapId, swap);
  stream = (solverId: string, streamId: string) => this.#streams.get(`${solverId} ${streamId}`);
  putStream = (stream: Stream) => this.#streams.set(`${stream.solverId} ${stream.streamId}`, stream);
  presence = (solverId: string) => this.#presences.get(solverId);
  putPresence = (presence: Presence) => this.#presences.set(presence.solverId, presence);
  progress = (chain: Chain) => this.#progress.get(chain);
  putIndexedTo = (chain: Chain, indexedTo: number) => this.#progress.set(chain, { indexedTo });
  pulse = (chain: Chain) => this.pulses.get(chain);
  chainList = (solverId: string) => this.#chainLists.get(solverId);
  deleteScope = (solverId: string, chain: Chain) => this.scopes.get(solverId)?.delete(chain);
  scope = (solverId: string, key: ScopeKey) => this.scopes.get(solverId)?.get(key);
  peekScope = this.scope;

  putOrder(order: Order): void {
    const { orderId, opening } = order;
    if (opening && order.verdict.outcome === 'missed')
      this.missed.push({ orderId, openedAt: opening.at, at: this.now });
    this.orders.set(orderId, order);
  }

  putPulse(pulse: Pulse): void {
    this.pulses.set(pulse.chain, pulse);
  }

  putChainList(list: ChainList): void {
    if (list.dueAt === undefined) this.crowdedSolvers.delete(list.solverId);
    else this.crowdedSolvers.add(list.solverId);
    this.#chainLists.set(list.solverId, list);
  }

  putDecision(decision: Decision): void {
    const { scope } = decision;
    const scopes = this.scopes.get(scope.solverId) ?? new Map<ScopeKey, Scope>();
    if (scopes.size === 0) this.scopes.set(scope.solverId, scopes);
    this.#onDecision(decision, scopes.get(scope.key));
    scopes.set(scope.key, scope);
  }
}

/** A ledger that only judges deals, and keeps no counts. */
export class UncountedLedger extends MemoryLedger {
  override putDecision(): void {}

  /** Somebody else would have had its orders. So their fills show that a chain works, and their failures show nothing. */
  override putPulse(pulse: Pulse): void {
    const { filled = NO_MINUTES, latestFillAt } = this.pulse(pulse.chain) ?? {};
    if (pulse.filled !== filled || pulse.latestFillAt !== latestFillAt) super.putPulse(pulse);
  }
}
