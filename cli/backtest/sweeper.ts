import type { Chain } from '../../shared/rules/ids.ts';
import type { Ledger } from '../../shared/rules/ledger.ts';
import { sweepSwap } from '../../shared/rules/makers/apply-swap.ts';
import { makeRoom } from '../../shared/rules/orders/chain-limit.ts';
import { reviewMissedOrder } from '../../shared/rules/orders/rejudge.ts';
import { findOverdue, judgeWaiting } from '../../shared/rules/orders/steps.ts';
import { LONGEST_WINDOW } from '../../shared/rules/orders/terms.ts';
import type { Place } from '../../shared/rules/orders/wait.ts';
import { STAGES, type Stage } from '../../shared/rules/stages.ts';
import { FOREVER, MINUTE } from '../../shared/rules/time.ts';
import type { PastBlackout } from '../../shared/rules/unfilled/blackout.ts';
import { historyOf, type Pulse, reviewPulse } from '../../shared/rules/unfilled/pulse.ts';
import { type Dossier, placeOfDeal } from './dossier.ts';
import type { MemoryLedger } from './ledger.ts';
import { Queue } from './queue.ts';

type Entry = { dossier: Dossier; place: Place };

/** The sweeps of a replay. The service's queues are indexes of its table, and these are lists. */
export class Sweeper {
  /** Each chain's blackouts so far. */
  readonly blackouts = new Map<Chain, PastBlackout[]>();
  readonly #ledgers: readonly [MemoryLedger, ...MemoryLedger[]];
  readonly #onStep: (dossier: Dossier) => void;
  readonly #queues = { overdue: new Queue<Entry>(), judgement: new Queue<Entry>() };
  readonly #indexer = new Map<Chain, Queue<Entry>>();
  /** The last minute whose sweep has run. */
  #swept = 0;

  /** The ledgers share their chains' pulses. `onStep` hears of each deal that a sweep takes a step on. */
  constructor(ledgers: readonly [MemoryLedger, ...MemoryLedger[]], onStep: (dossier: Dossier) => void) {
    this.#ledgers = ledgers;
    this.#onStep = onStep;
  }

  /** Queues a deal for whatever it awaits next, if anything. */
  watch(dossier: Dossier): void {
    const [place, { queued }] = [placeOfDeal(dossier), dossier];
    if (place && place.queue === queued?.queue && place.at === queued.at) return;
    dossier.queued = place;
    if (place) this.#queueOf(place).add({ dossier, place }, place.at);
  }

  /** A history has no readers, so a chain holds an order for its indexer alone. */
  #queueOf(place: Place): Queue<Entry> {
    if (!('chain' in place)) return this.#queues[place.queue];
    const queue = this.#indexer.get(place.chain) ?? new Queue<Entry>();
    this.#indexer.set(place.chain, queue);
    return queue;
  }

  /** Runs every sweep up to and including `to`, and leaves the ledgers at that time. It jumps over idle time. */
  advance(to: number): void {
    const last = Math.floor(to / MINUTE);
    while (this.#swept < last) {
      const now = ++this.#swept * MINUTE;
      for (const ledger of this.#ledgers) ledger.now = now;
      for (const name of STAGES) this.#stages[name](this.#ledgers[0]);
      // Orders that wait for an indexer need no sweep, since only an event advances its progress.
      const isIdle = this.#queues.overdue.isEmpty && this.#queues.judgement.isEmpty;
      if (isIdle && [...this.#ledgers[0].pulses.values()].every(({ dueAt }) => dueAt === undefined)) this.#swept = last;
    }
    for (const ledger of this.#ledgers) ledger.now = to;
  }

  readonly #stages: Record<Stage, (ledger: MemoryLedger) => void> = {
    overdue: ({ now }) => this.#step(this.#queues.overdue.takeUpTo(now), findOverdue),
    blackouts: (ledger) => this.#reviewDue(ledger),
    // A history has no incidents. What they excused is marked on its lines.
    incidents() {},
    released: (ledger) => {
      for (const [chain, queue] of this.#indexer)
        this.#step(queue.takeUpTo(ledger.progress(chain)?.indexedTo ?? 0), judgeWaiting);
    },
    judgement: ({ now }) => this.#step(this.#queues.judgement.takeUpTo(now), judgeWaiting),
    newBlackouts: (ledger) => this.#reviewDue(ledger),
    // Only the first ledger keeps the counts that tell whether a chain is idle.
    room(ledger) {
      for (const solverId of ledger.crowdedSolvers) makeRoom(ledger, solverId);
    },
  };

  #step(entries: readonly Entry[], stepOrder: (ledger: Ledger, orderId: string) => void): void {
    for (const { dossier, place } of entries) {
      if (place !== dossier.queued) continue;
      dossier.queued = undefined;
      (dossier.deal.kind === 'order' ? stepOrder : sweepSwap)(dossier.ledger, dossier.deal.id);
      this.watch(dossier);
      this.#onStep(dossier);
    }
  }

  #reviewDue(ledger: MemoryLedger): void {
    for (const pulse of ledger.pulses.values()) if ((pulse.dueAt ?? FOREVER) <= ledger.now) this.#review(ledger, pulse);
  }

  #review(ledger: MemoryLedger, pulse: Pulse): void {
    const { chain, grown } = pulse;
    for (const side of grown ? this.#ledgers : []) {
      const since = (grown?.from ?? 0) - LONGEST_WINDOW;
      const near = side.missed.slice(side.missed.findLastIndex(({ at }) => at < since) + 1);
      for (const { orderId } of near.sort((a, b) => a.openedAt - b.openedAt)) reviewMissedOrder(side, orderId);
    }
    reviewPulse(ledger, chain, grown);
    this.blackouts.set(chain, historyOf(ledger, pulse, this.blackouts.get(chain) ?? []));
  }
}
