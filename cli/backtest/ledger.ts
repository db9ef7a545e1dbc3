import type { Address, Chain, ScopeKey } from '../../shared/rules/ids.ts';
import type { Ledger, Progress } from '../../shared/rules/ledger.ts';
import type { Presence, Stream } from '../../shared/rules/makers/streams.ts';
import type { Swap } from '../../shared/rules/makers/swap.ts';
import type { ChainList } from '../../shared/rules/orders/chain-limit.ts';
import type { Order } from '../../shared/rules/orders/order.ts';
import { type Policy, type PolicyWithChains, policyFor } from '../../shared/rules/policy.ts';
import type { Conditions, Decision, Scope } from '../../shared/rules/scopes/scope.ts';
import { newScope, nothingToTell } from '../../shared/rules/scopes/scope.ts';
import type { SkipReason } from '../../shared/rules/selection/selection.ts';
import type { Pulse } from '../../shared/rules/unfilled/pulse.ts';
import type { Deal } from './history.ts';

/** What one replay knows of a deal, until nothing can change it any more. */
export interface Dossier {
  deal: Deal;
  ledger: MemoryLedger;
  /** Why its solver would not have won it. */
  skip: SkipReason | undefined;
  order: Order | undefined;
  swap: Swap | undefined;
  /** No line of it is left to come, though a sweep can still decide it or a blackout excuse it. */
  isComplete: boolean;
}

/** The rules' ledger on plain maps: one policy for every solver, always enforced, and no incidents. */
export class MemoryLedger implements Ledger {
  now = 0;
  /** The solver that the address in the event at hand belongs to. An event has at most one that the rules ask about. */
  registrant: string | undefined;

  readonly scopes = new Map<string, Map<ScopeKey, Scope>>();
  /** Where a service has an index: the orders that became misses, in that order, and what awaits the next sweep. */
  readonly missed: { dossier: Dossier; at: number }[] = [];
  readonly pulses: Map<Chain, Pulse>;
  readonly crowdedSolvers = new Set<string>();
  #dossier!: Dossier;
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

  registrantOf = (_: Address) => this.registrant;
  incidents = () => [];

  /** The rules ask about one deal at a time, so the ledger is turned to it first, and looks up no id. */
  at(dossier: Dossier): this {
    this.#dossier = dossier;
    return this;
  }

  order = () => this.#dossier.order;
  swap = () => this.#dossier.swap;
  stream = (solverId: string, streamId: string) => this.#streams.get(`${solverId} ${streamId}`);
  putStream = (stream: Stream) => this.#streams.set(`${stream.solverId} ${stream.streamId}`, stream);
  presence = (solverId: string) => this.#presences.get(solverId);
  putPresence = (presence: Presence) => this.#presences.set(presence.solverId, presence);
  progress = (chain: Chain) => this.#progress.get(chain);
  putIndexedTo = (chain: Chain, indexedTo: number) => this.#progress.set(chain, { indexedTo });
  pulse = (chain: Chain) => this.pulses.get(chain);
  putPulse = (pulse: Pulse) => this.pulses.set(pulse.chain, pulse);
  chainList = (solverId: string) => this.#chainLists.get(solverId);
  deleteScope = (solverId: string, chain: Chain) => this.scopes.get(solverId)?.delete(chain);
  scope = (solverId: string, key: ScopeKey) => this.scopes.get(solverId)?.get(key);
  peekScope = this.scope;

  putOrder(order: Order): void {
    if (order.opening && order.verdict.outcome === 'missed') this.missed.push({ dossier: this.#dossier, at: this.now });
    this.#dossier.order = order;
  }

  putSwap(swap: Swap): void {
    this.#dossier.swap = swap;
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

/** A ledger that only judges deals. It keeps no counts, and of a scope only whether its solver's quotes are reported. */
export class UncountedLedger extends MemoryLedger {
  override putDecision({ scope: { solverId, key, quotesReported } }: Decision): void {
    if (quotesReported && !this.scope(solverId, key)) {
      super.putDecision(nothingToTell({ ...newScope(solverId, key), quotesReported }));
    }
  }
}
