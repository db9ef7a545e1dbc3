import type { Chain } from '../../shared/rules/ids.ts';
import { sweepSwap } from '../../shared/rules/makers/apply-swap.ts';
import type { Incident } from '../../shared/rules/operator/incident.ts';
import { makeRoom } from '../../shared/rules/orders/chain-limit.ts';
import { reviewMissedOrder } from '../../shared/rules/orders/rejudge.ts';
import { LONGEST_WINDOW } from '../../shared/rules/orders/terms.ts';
import { type NextStep, nextStepOf, sweepOrder } from '../../shared/rules/orders/waiting.ts';
import { MINUTE } from '../../shared/rules/time.ts';
import { heldOrdersDueTo } from '../../shared/rules/unfilled/blackout.ts';
import { type Halt, takeHalts } from '../../shared/rules/unfilled/halt.ts';
import type { Deal } from './history.ts';
import type { MemoryLedger } from './ledger.ts';
import { Queue } from './queue.ts';

export type ChainHalt = Halt & { chain: Chain };

interface Listener {
  /** A sweep has taken a deal a step on. */
  stepped(deal: Deal): void;
  halted(halt: ChainHalt): void;
}

const incidentOf = ({ chain, from, to }: ChainHalt): Incident => ({ id: `${chain} ${to}`, chain, from, to });

/** The sweeps of one ledger, with the stages of the service's sweep in the same order. */
export class Sweeper {
  readonly ledger: MemoryLedger;
  readonly #listener: Listener;
  readonly #overdue = new Queue<Deal>();
  readonly #judgement = new Queue<Deal>();
  readonly #indexer = new Map<Chain, Queue<Deal>>();
  readonly #fill = new Map<Chain, Queue<Deal>>();
  /** The last minute whose sweep has run. */
  #swept = 0;

  constructor(ledger: MemoryLedger, listener: Listener) {
    this.ledger = ledger;
    this.#listener = listener;
  }

  /** Queues a deal for whatever it awaits next, if anything. */
  watch(deal: Deal): void {
    const step = this.nextStep(deal);
    if (step) this.#queueOf(step).add(deal, step.at);
  }

  nextStep({ kind, id }: Deal): NextStep | undefined {
    switch (kind) {
      case 'order':
        return nextStepOf(this.ledger.order(id));
      case 'swap': {
        const swap = this.ledger.swap(id);
        return swap?.offer && swap.verdict.reason === 'waiting' ? { awaits: 'judgement', at: swap.dueAt } : undefined;
      }
    }
  }

  #queueOf(step: NextStep): Queue<Deal> {
    switch (step.awaits) {
      case 'overdue':
        return this.#overdue;
      case 'judgement':
        return this.#judgement;
      case 'indexer':
      case 'fill': {
        const queues = step.awaits === 'fill' ? this.#fill : this.#indexer;
        const queue = queues.get(step.chain) ?? new Queue<Deal>();
        queues.set(step.chain, queue);
        return queue;
      }
    }
  }

  /** Runs every sweep up to and including `to`, and leaves the ledger at that time. It jumps over idle time. */
  advance(to: number): void {
    const last = Math.floor(to / MINUTE);
    while (this.#swept < last) {
      this.#sweep(++this.#swept * MINUTE);
      // Only a fact moves an indexer on.
      if (this.#overdue.isEmpty && this.#judgement.isEmpty && this.#fill.size === 0) this.#swept = last;
    }
    this.ledger.now = to;
  }

  #sweep(now: number): void {
    const { ledger } = this;
    ledger.now = now;
    const halts = [...ledger.chainsWithGaps].flatMap((chain) =>
      takeHalts(ledger, chain).map((halt) => ({ ...halt, chain })),
    );
    for (const halt of halts) this.declare(halt);

    this.#step(this.#overdue.takeUpTo(now));
    this.#stepEach(this.#indexer, (chain) => ledger.progress(chain)?.indexedTo ?? 0);
    this.#stepEach(this.#fill, (chain) => heldOrdersDueTo(ledger.pulse(chain), now));
    this.#step(this.#judgement.takeUpTo(now));

    for (const halt of halts) {
      this.excuseMisses(halt);
      this.#listener.halted(halt);
    }
    for (const solverId of ledger.crowdedSolvers) makeRoom(ledger, solverId);
  }

  #stepEach(queues: Map<Chain, Queue<Deal>>, dueTo: (chain: Chain) => number): void {
    for (const [chain, queue] of queues) {
      this.#step(queue.takeUpTo(dueTo(chain)));
      if (queue.isEmpty) queues.delete(chain);
    }
  }

  #step(deals: readonly Deal[]): void {
    for (const deal of deals) {
      if (!this.nextStep(deal)) continue;
      ({ order: sweepOrder, swap: sweepSwap })[deal.kind](this.ledger, deal.id);
      this.watch(deal);
      this.#listener.stepped(deal);
    }
  }

  declare(halt: ChainHalt): void {
    if (halt.isDeclared) this.ledger.halts.push(incidentOf(halt));
  }

  /** Applies a halt's incident to the orders already judged, the earliest opened first. */
  excuseMisses({ from }: ChainHalt): void {
    const { ledger } = this;
    const openedAt = (orderId: string) => ledger.order(orderId)?.opening?.at ?? 0;
    const near = ledger.missed
      .slice(ledger.missed.findLastIndex(({ at }) => at < from - LONGEST_WINDOW) + 1)
      .map(({ orderId }) => orderId);
    for (const orderId of near.sort((a, b) => openedAt(a) - openedAt(b))) reviewMissedOrder(ledger, orderId);
  }
}
