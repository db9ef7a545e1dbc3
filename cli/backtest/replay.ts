import { applyEvent } from '../../shared/rules/apply.ts';
import { excuseGiven } from '../../shared/rules/checks/excuse.ts';
import { decide, type Ledger } from '../../shared/rules/ledger.ts';
import { rejudgeSwap } from '../../shared/rules/makers/apply-swap.ts';
import { BY_OPERATOR } from '../../shared/rules/operator/excuse.ts';
import { rejudgeOrder } from '../../shared/rules/orders/rejudge.ts';
import type { PolicyWithChains } from '../../shared/rules/policy.ts';
import { nothingToTell } from '../../shared/rules/scopes/scope.ts';
import type { SkipReason } from '../../shared/rules/selection/selection.ts';
import { type Registrations, registrantsAt } from '../history/addresses.ts';
import type { Deal, Fact, History } from '../history/load.ts';
import type { ProgressLine } from '../terminal/progress.ts';
import { Auctioneer, type Award, awardsOf } from './awards.ts';
import { type Dossier, recordOf } from './dossier.ts';
import { MemoryLedger, UncountedLedger } from './ledger.ts';
import { Score } from './score.ts';
import { Sweeper } from './sweeper.ts';

/**
 * Replays a history under each policy. They go through it side by side, so that each fact is fetched from memory once.
 * Within an instant the sweep comes first, then the awards, then the facts.
 */
export function replay(
  history: History,
  registrations: Registrations,
  policies: readonly PolicyWithChains[],
  progress: ProgressLine,
): Score[] {
  const replays = policies.map((policy) => new Replay(history, policy));
  const awards = awardsOf(history, registrations);
  let [next, done] = [0, 0];
  for (const fact of history.facts) {
    for (let award = awards[next]; award && award.at <= fact.heardAt; award = awards[++next]) {
      for (const each of replays) each.award(award);
    }
    const registrantOf = registrantsAt(fact, registrations);
    for (const each of replays) each.apply(fact, registrantOf);
    if (++done % 1000 === 0) progress.at('Replaying events', done, history.facts.length);
  }
  return replays.map((each) => each.end(history.to));
}

/**
 * One history under one policy. A deal that selection would have allowed goes into the ledger that pauses solvers. One
 * that it would have turned away goes into a second ledger, which only finds out how it really ended.
 */
class Replay {
  readonly #score: Score;
  readonly #won: MemoryLedger;
  readonly #turnedAway: MemoryLedger;
  readonly #sweeper: Sweeper;
  /** By their deals' indexes. */
  readonly #dossiers: (Dossier | undefined)[];
  readonly #auctioneer: Auctioneer;

  constructor(history: History, policy: PolicyWithChains) {
    this.#score = new Score(history);
    const won = new MemoryLedger(policy, (decision, before) => this.#score.decided(decision, before, won.now));
    this.#won = won;
    this.#auctioneer = new Auctioneer(won);
    this.#turnedAway = new UncountedLedger(policy, () => {}, won.pulses);
    this.#sweeper = new Sweeper([won, this.#turnedAway], (dossier) => this.#countIfFinal(dossier));
    this.#dossiers = history.deals.map(() => undefined);
  }

  award(award: Award): void {
    this.#sweeper.advance(award.at);
    this.#open(award.deal, this.#auctioneer.skipOf(award));
  }

  end(at: number): Score {
    const ledger = this.#won;
    this.#sweeper.advance(at);
    for (const dossier of this.#dossiers) if (dossier) this.#count(dossier);
    // A pause's end is noticed by the next decision, and a solver may have had none since.
    for (const [solverId, scopes] of ledger.scopes) {
      for (const key of scopes.keys()) decide(ledger, solverId, key, nothingToTell);
    }
    this.#score.blackouts.push(...[...this.#sweeper.blackouts.values()].flat().filter(({ isUndone }) => !isUndone));
    return this.#score;
  }

  #open(deal: Deal, skip?: SkipReason): Dossier {
    const ledger = skip ? this.#turnedAway : this.#won;
    const dossier = { deal, ledger, skip, isComplete: false, queued: undefined };
    this.#dossiers[deal.index] = dossier;
    return dossier;
  }

  apply(fact: Fact, registrantOf: Ledger['registrantOf']): void {
    this.#sweeper.advance(fact.heardAt);
    const { deal, event } = fact;
    if (!deal) {
      // What is known of streams and chains decides the deals of both ledgers.
      this.#score.applied(fact, applyEvent(this.#won, event));
      applyEvent(this.#turnedAway, event);
      return;
    }
    const dossier = this.#dossiers[deal.index] ?? this.#open(deal);
    const { ledger } = dossier;
    ledger.registrantOf = registrantOf;
    // An order that is taken as imported is never overdue. One that is excused may never have been funded.
    const isImported = ledger !== this.#won || deal.start?.excused === true;
    this.#score.applied(fact, applyEvent(ledger, event, isImported));
    if (fact === deal.start && fact.excused) excuse(dossier, fact);
    this.#sweeper.watch(dossier);
    dossier.isComplete = fact === deal.last;
    this.#countIfFinal(dossier);
  }

  #countIfFinal(dossier: Dossier): void {
    if (dossier.isComplete && !dossier.queued && recordOf(dossier)?.verdict.outcome !== 'missed') this.#count(dossier);
  }

  /** Scores a deal that nothing can change any more, and forgets it. */
  #count(dossier: Dossier): void {
    const record = recordOf(dossier);
    if (record) this.#score.ended(record, dossier.skip);
    const { deal, ledger } = dossier;
    (deal.kind === 'order' ? ledger.orders : ledger.swaps).delete(deal.id);
    this.#dossiers[deal.index] = undefined;
  }
}

function excuse(dossier: Dossier, { excused }: Fact): void {
  const [record, { ledger }] = [recordOf(dossier), dossier];
  if (record && 'offer' in record) rejudgeSwap(ledger, { ...record, excusedBy: BY_OPERATOR }, false);
  else if (record) {
    const excusedBy = excuseGiven(ledger, record, excused === 'blackout');
    if (excusedBy) rejudgeOrder(ledger, { ...record, excusedBy }, false);
  }
}
