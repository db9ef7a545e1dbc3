import { applyEvent } from '../../shared/rules/apply.ts';
import { rejudgeSwap, sweepSwap } from '../../shared/rules/apply-swap.ts';
import { decide } from '../../shared/rules/ledger.ts';
import { makerStatus } from '../../shared/rules/maker.ts';
import { destinationsOf } from '../../shared/rules/order.ts';
import type { Policy } from '../../shared/rules/policy.ts';
import { rejudgeOrder } from '../../shared/rules/rejudge-order.ts';
import { type Restriction, restrictionOfScope } from '../../shared/rules/restriction.ts';
import { quietly } from '../../shared/rules/scope.ts';
import { type SkipReason, skipReason } from '../../shared/rules/selection.ts';
import { sweepOrder } from '../../shared/rules/sweep-order.ts';
import { ownerOf } from '../../shared/rules/terms.ts';
import { addressIn } from '../history/read.ts';
import type { Registrations } from './addresses.ts';
import { Agenda } from './agenda.ts';
import type { Deal, Fact, History } from './history.ts';
import { MemoryLedger } from './ledger.ts';
import { Score } from './score.ts';

/** The moment at which a deal was given to its solver, and so the moment at which a pause would have stopped that. */
export interface Award {
  deal: Deal;
  solverId: string;
  at: number;
}

const registrantIn = ({ event, registeredTo }: Fact, registrations: Registrations) => {
  const address = addressIn(event);
  return address && (registeredTo ?? registrations.get(address)?.solverId);
};

/** An order is won when its quote is issued, so one that opens just after a pause began still counts. */
export function awardsOf({ deals }: History, registrations: Registrations): Award[] {
  const awards: Award[] = [];
  for (const deal of deals) {
    const { start, first } = deal;
    if (!start || !first) continue;
    const { event } = start;
    if (event.type === 'swap.offered') awards.push({ deal, solverId: event.solverId, at: first.event.at });
    if (event.type !== 'order.opened') continue;
    const solverId = ownerOf(event, registrantIn(start, registrations));
    const quotedAt = event.quote && event.quote.solverId === solverId ? event.quote.issuedAt : event.at;
    if (solverId !== undefined) awards.push({ deal, solverId, at: Math.min(quotedAt, first.event.at) });
  }
  return awards.sort((a, b) => a.at - b.at);
}

/**
 * One history under one policy. A deal that selection would have allowed goes into the ledger that pauses solvers. One
 * that it would have turned away goes into a second ledger, which only finds out how it really ended.
 */
export class Replay {
  readonly #score: Score;
  readonly #won: MemoryLedger;
  readonly #turnedAway: MemoryLedger;
  readonly #skips = new Map<Deal, SkipReason>();
  readonly #agenda = new Agenda<Deal>();
  /** Deals with no line left to come, which only a sweep can still decide. */
  readonly #undecided = new Set<Deal>();
  readonly #history: History;
  readonly #registrations: Registrations;

  constructor(history: History, registrations: Registrations, policy: Policy) {
    this.#history = history;
    this.#registrations = registrations;
    this.#score = new Score(history);
    this.#won = new MemoryLedger(policy, (decision, before) => this.#score.decided(decision, before, this.#won.now));
    this.#turnedAway = new MemoryLedger(policy, () => {});
  }

  /** Within an instant the sweep comes first, then the awards, then the facts. */
  run(awards: readonly Award[], onFact: (done: number) => void): Score {
    let [next, done] = [0, 0];
    for (const fact of this.#history.facts) {
      for (let award = awards[next]; award && award.at <= fact.event.at; award = awards[++next]) {
        this.#advance(award.at);
        this.#select(award);
      }
      this.#advance(fact.event.at);
      this.#apply(fact);
      onFact(++done);
    }
    this.#advance(this.#history.to);
    for (const deal of this.#undecided) this.#count(deal);
    // A pause's end is noticed by the next decision, and a solver may have had none since.
    for (const [solverId, scopes] of this.#won.scopes) {
      for (const key of scopes.keys()) decide(this.#won, solverId, key, quietly);
    }
    return this.#score;
  }

  #advance(to: number): void {
    this.#agenda.sweepUntil(to, this.#sweep);
    this.#won.now = this.#turnedAway.now = to;
  }

  #ledgerOf(deal: Deal | undefined): MemoryLedger {
    return deal && this.#skips.has(deal) ? this.#turnedAway : this.#won;
  }

  /** Streams are left out: no policy makes a maker offline, and the history shows that it was given the deal. */
  #select({ deal, solverId, at }: Award): void {
    const scopes = [...(this.#won.scopes.get(solverId)?.values() ?? [])];
    const restriction: Restriction = {
      solverId,
      scopes: scopes.map(restrictionOfScope).filter((part) => part !== undefined),
    };
    const event = deal.start?.event;
    const reason =
      event?.type === 'order.opened'
        ? skipReason(restriction, destinationsOf(event), at)
        : makerStatus(restriction, at).status === 'suspended' && 'suspended';
    if (reason) this.#skips.set(deal, reason);
  }

  #apply(fact: Fact): void {
    const { event, deal } = fact;
    const ledger = this.#ledgerOf(deal);
    ledger.registrant = registrantIn(fact, this.#registrations);
    this.#score.applied(fact, applyEvent(ledger, event, ledger === this.#turnedAway));
    if (!deal) {
      // What is known of streams and chains decides the deals of both ledgers.
      applyEvent(this.#turnedAway, event);
      if (event.type === 'chain.indexed') this.#agenda.release(event.chain, event.at);
      return;
    }
    if (fact === deal.start) this.#begin(deal, ledger, fact.excused ? 'operator' : undefined);
    if (fact !== deal.last) return;
    if (this.#isWaiting(deal)) this.#undecided.add(deal);
    else this.#count(deal);
  }

  #begin(deal: Deal, ledger: MemoryLedger, excusedBy: string | undefined): void {
    const record = this.#recordOf(deal);
    if (!record) return;
    if ('offer' in record) {
      if (excusedBy) rejudgeSwap(ledger, { ...record, excusedBy }, false);
      this.#agenda.add(deal, record.dueAt);
    } else if (!record.terms.exclusion) {
      if (excusedBy) rejudgeOrder(ledger, { ...record, excusedBy }, false);
      this.#agenda.add(deal, record.terms.dueAt);
    }
  }

  readonly #sweep = (deal: Deal, now: number): void => {
    const ledger = this.#ledgerOf(deal);
    ledger.now = now;
    (deal.kind === 'order' ? sweepOrder : sweepSwap)(ledger, deal.id);

    const record = this.#recordOf(deal);
    if (!this.#isWaiting(deal)) {
      if (this.#undecided.delete(deal)) this.#count(deal);
    } else if (record && 'offer' in record) {
      this.#agenda.add(deal, record.dueAt);
    } else if (record && 'terms' in record && record.heldBy && !record.terms.exclusion) {
      this.#agenda.hold(deal, record.heldBy, record.terms.waitEndsAt);
    }
  };

  #recordOf(deal: Deal) {
    const ledger = this.#ledgerOf(deal);
    const record = deal.kind === 'order' ? ledger.order(deal.id) : ledger.swap(deal.id);
    return record && 'verdict' in record ? record : undefined;
  }

  #isWaiting(deal: Deal): boolean {
    return this.#recordOf(deal)?.verdict.reason === 'waiting';
  }

  /** Scores a deal that nothing can change any more, and forgets it. */
  #count(deal: Deal): void {
    const [record, ledger] = [this.#recordOf(deal), this.#ledgerOf(deal)];
    if (record) this.#score.ended(record, this.#skips.get(deal));
    (deal.kind === 'order' ? ledger.orders : ledger.swaps).delete(deal.id);
    this.#skips.delete(deal);
  }
}
