import type { Chain } from '../../shared/rules/ids.ts';
import type { Ledger } from '../../shared/rules/ledger.ts';
import { sweepSwap } from '../../shared/rules/makers/apply-swap.ts';
import { makeRoom } from '../../shared/rules/orders/chain-limit.ts';
import { reviewMissedOrder } from '../../shared/rules/orders/rejudge.ts';
import { LONGEST_WINDOW } from '../../shared/rules/orders/terms.ts';
import { endWait, findOverdue, type NextStep, nextStepOf } from '../../shared/rules/orders/waiting.ts';
import { STAGES, type Stage } from '../../shared/rules/stages.ts';
import { FOREVER, MINUTE } from '../../shared/rules/time.ts';
import { type PastBlackout, withBlackouts } from '../../shared/rules/unfilled/blackout.ts';
import { blackoutsOn, type Pulse, reviewPulse } from '../../shared/rules/unfilled/pulse.ts';
import type { Dossier, MemoryLedger } from './ledger.ts';
import { Queue } from './queue.ts';

export function nextStep({ order, swap }: Dossier): NextStep | undefined {
  return swap?.offer && swap.verdict.reason === 'waiting' ? { awaits: 'judgement', at: swap.dueAt } : nextStepOf(order);
}

/** The sweeps of a replay. The service's queues are indexes of its table, and these are lists. */
export class Sweeper {
  /** Each chain's blackouts so far. */
  readonly blackouts = new Map<Chain, PastBlackout[]>();
  readonly #ledgers: readonly [MemoryLedger, ...MemoryLedger[]];
  readonly #onStep: (dossier: Dossier) => void;
  readonly #queues = { overdue: new Queue<Dossier>(), judgement: new Queue<Dossier>() };
  readonly #indexer = new Map<Chain, Queue<Dossier>>();
  /** The last minute whose sweep has run. */
  #swept = 0;

  /** The ledgers share their chains' pulses. `onStep` hears of each deal that a sweep takes a step on. */
  constructor(ledgers: readonly [MemoryLedger, ...MemoryLedger[]], onStep: (dossier: Dossier) => void) {
    this.#ledgers = ledgers;
    this.#onStep = onStep;
  }

  /** Queues a deal for whatever it awaits next, if anything. */
  watch(dossier: Dossier): void {
    const step = nextStep(dossier);
    if (step?.awaits === 'indexer') {
      const queue = this.#indexer.get(step.chain) ?? new Queue<Dossier>();
      this.#indexer.set(step.chain, queue);
      queue.add(dossier, step.at);
    } else if (step) this.#queues[step.awaits].add(dossier, step.at);
  }

  /** Runs every sweep up to and including `to`, and leaves the ledgers at that time. It jumps over idle time. */
  advance(to: number): void {
    const last = Math.floor(to / MINUTE);
    while (this.#swept < last) {
      const now = ++this.#swept * MINUTE;
      for (const ledger of this.#ledgers) ledger.now = now;
      for (const name of STAGES) this.#stages[name](this.#ledgers[0]);
      // Only a fact moves an indexer on.
      const isIdle = this.#queues.overdue.isEmpty && this.#queues.judgement.isEmpty;
      if (isIdle && [...this.#ledgers[0].pulses.values()].every(({ dueAt }) => dueAt === undefined)) this.#swept = last;
    }
    for (const ledger of this.#ledgers) ledger.now = to;
  }

  readonly #stages: Record<Stage, (ledger: MemoryLedger) => void> = {
    overdue: ({ now }) => this.#step(this.#queues.overdue.takeUpTo(now), findOverdue),
    blackouts: (ledger) => {
      for (const pulse of ledger.pulses.values())
        if ((pulse.dueAt ?? FOREVER) <= ledger.now) this.#review(ledger, pulse);
    },
    // A history has none. What they excused is marked on its lines.
    incidents() {},
    indexer: (ledger) => {
      for (const [chain, queue] of this.#indexer)
        this.#step(queue.takeUpTo(ledger.progress(chain)?.indexedTo ?? 0), endWait);
    },
    judgement: ({ now }) => this.#step(this.#queues.judgement.takeUpTo(now), endWait),
    // Only the first ledger keeps the counts that tell whether a chain is idle.
    room(ledger) {
      for (const solverId of ledger.crowdedSolvers) makeRoom(ledger, solverId);
    },
  };

  #step(dossiers: readonly Dossier[], stepOrder: (ledger: Ledger, orderId: string) => void): void {
    for (const dossier of dossiers) {
      if (!nextStep(dossier)) continue;
      (dossier.order ? stepOrder : sweepSwap)(dossier.ledger.at(dossier), dossier.deal.id);
      this.watch(dossier);
      this.#onStep(dossier);
    }
  }

  #review(ledger: MemoryLedger, pulse: Pulse): void {
    const { chain, grown } = pulse;
    for (const side of grown ? this.#ledgers : []) {
      const since = (grown?.from ?? 0) - LONGEST_WINDOW;
      const near = side.missed
        .slice(side.missed.findLastIndex(({ at }) => at < since) + 1)
        .map(({ dossier }) => dossier);
      near.sort((a, b) => (a.order?.opening?.at ?? 0) - (b.order?.opening?.at ?? 0));
      for (const dossier of near) reviewMissedOrder(side.at(dossier), dossier.deal.id);
    }
    reviewPulse(ledger, chain, ledger.now);
    this.blackouts.set(chain, withBlackouts(this.blackouts.get(chain) ?? [], blackoutsOn(ledger, pulse), ledger.now));
  }
}
