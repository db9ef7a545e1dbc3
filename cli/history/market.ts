import { createHash } from 'node:crypto';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import type { EventInput } from '../../shared/contract/events.ts';
import { iso } from '../../shared/contract/time.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../shared/rules/time.ts';

export interface Market {
  seed: number;
  events: number;
  solvers: number;
  days: number;
  /** No event is dated later. */
  end: number;
}

const KINDS = ['reliable', 'flaky', 'dead', 'late', 'reliable-maker', 'flaky-maker'] as const;
const CHAINS = ['eip155:42161', 'eip155:8453', 'eip155:10'] as const;

/** An order's last event comes within this of its opening. */
const LONGEST_DEAL = 5 * MINUTE;
const SPELL = 3 * HOUR;
/** How many events are made between two sortings. */
const BATCH = 10_000;

interface Solver {
  id: string;
  kind: (typeof KINDS)[number];
  address: string;
  /** The chance that it fails an order to this chain, or a swap, at this time. */
  failureRate(at: number, chain?: string): number;
}

interface Dice {
  /** From 0 up to 1. */
  roll(): number;
  between(least: number, most: number): number;
  pick<Item>(items: readonly Item[]): Item;
}

type Timed = EventInput & { at: number };

const hash = (text: string) => createHash('sha256').update(text).digest();
const addressOf = (name: string) => `0x${hash(name).toString('hex', 0, 20)}`;
const BACKSTOP = addressOf('backstop');

/** A simulated market's events, in time order. Its solvers keep winning however they behave: nothing pauses them. */
export function* simulateMarket(market: Market): Generator<EventInput> {
  const dice = diceOf(market.seed);
  const start = market.end - market.days * DAY;
  const solvers = Array.from({ length: market.solvers }, (_, i) => inventSolver(i, market, dice));
  const makers = solvers.filter(({ kind }) => kind.endsWith('maker'));
  let unsent: Timed[] = makers
    .slice(0, market.events)
    .map(({ id }) => ({ type: 'stream.connected', solverId: id, streamId: 'main', at: start }));

  const pace = (market.end - LONGEST_DEAL - start) / market.events;
  for (let made = unsent.length, sortedAt = 0; made < market.events; ) {
    const at = Math.floor(start + (made + dice.roll()) * pace);
    const solver = dice.pick(solvers);
    const id = `0x${hash(`${market.seed} ${market.end} ${made}`).toString('hex')}`;
    const deal = solver.kind.endsWith('maker') ? swap(id, solver, at, dice) : order(id, solver, at, dice);
    const kept = deal.slice(0, market.events - made);
    unsent.push(...kept);
    made += kept.length;
    if (made - sortedAt < BATCH) continue;
    sortedAt = made;
    yield* inOrder(unsent.filter((event) => event.at <= at));
    unsent = unsent.filter((event) => event.at > at);
  }
  yield* inOrder(unsent);
}

const inOrder = (events: Timed[]): EventInput[] =>
  events.sort((a, b) => a.at - b.at).map((event) => ({ ...event, at: iso(event.at) }));

function diceOf(seed: number): Dice {
  // Neighbouring seeds would otherwise begin with almost the same numbers.
  const generator = xoroshiro128plus(hash(String(seed)).readInt32BE());
  const roll = () => uniformFloat64(generator);
  const between = (least: number, most: number) => Math.floor(least + roll() * (most - least));
  return { roll, between, pick: <Item>(items: readonly Item[]) => items[between(0, items.length)] as Item };
}

function inventSolver(index: number, { days, end }: Market, dice: Dice): Solver {
  const kind = KINDS[index % KINDS.length] as Solver['kind'];
  const id = `sim-${kind}-${Math.floor(index / KINDS.length) + 1}`;
  const diesAt = end - dice.between(0.2 * days * DAY, 0.5 * days * DAY);
  const weakChain = dice.pick(CHAINS);
  // One bad spell in every two days, at a time of its own.
  const spells = Array.from({ length: Math.ceil(days / 2) }, () => dice.between(SPELL, Math.min(days, 2) * DAY));
  const inSpell = (at: number) => {
    const intoSpell = (spells[Math.floor((end - at) / (2 * DAY))] ?? 0) - ((end - at) % (2 * DAY));
    return intoSpell >= 0 && intoSpell < SPELL;
  };
  const rates: Record<Solver['kind'], Solver['failureRate']> = {
    reliable: () => 0.005,
    flaky: (at, chain) => (inSpell(at) ? 0.7 : chain === weakChain ? 0.12 : 0.03),
    dead: (at) => (at < diesAt ? 0.005 : 1),
    late: () => 0,
    'reliable-maker': () => 0.02,
    'flaky-maker': (at) => (inSpell(at) ? 0.8 : 0.1),
  };
  return { id, kind, address: addressOf(id), failureRate: rates[kind] };
}

/** Exclusive for a minute. Its quote names the address, so that a service knows its owner without a registration. */
function order(orderId: string, solver: Solver, at: number, dice: Dice): Timed[] {
  const chain = dice.pick(CHAINS);
  const inputAmount = `${dice.between(10, 50_000)}000000`;
  const issuedAt = at - dice.between(2 * SECOND, 15 * SECOND);
  const { id: solverId, address: exclusiveFor } = solver;
  const opened: Timed = {
    type: 'order.opened',
    orderId,
    at,
    originChain: 'eip155:1',
    fillDeadline: iso(at + 44 * HOUR),
    outputs: [{ chain }],
    exclusiveFor,
    exclusiveUntil: iso(at + MINUTE),
    inputAmount,
    quote: { solverId, issuedAt: iso(issuedAt), expiresAt: iso(issuedAt + MINUTE), inputAmount, exclusiveFor },
  };
  const filled = (filler: string, soonest: number, latest: number): Timed[] => [
    opened,
    { type: 'output.filled', orderId, at: at + dice.between(soonest, latest), filler },
  ];
  if (dice.roll() < solver.failureRate(at, chain)) {
    return dice.roll() < 0.5 ? [opened] : filled(BACKSTOP, MINUTE + SECOND, LONGEST_DEAL);
  }
  if (solver.kind === 'late') return filled(exclusiveFor, MINUTE + SECOND, 3 * MINUTE);
  return filled(exclusiveFor, 2 * SECOND, 40 * SECOND);
}

function swap(swapId: string, solver: Solver, at: number, dice: Dice): Timed[] {
  const offered: Timed = { type: 'swap.offered', swapId, solverId: solver.id, at };
  if (dice.roll() < solver.failureRate(at)) return [offered];
  const submittedAt = at + dice.between(50, 2 * SECOND);
  const type = dice.roll() < 0.03 ? 'swap.failed' : 'swap.confirmed';
  return [
    offered,
    { type: 'swap.submitted', swapId, at: submittedAt },
    { type, swapId, at: submittedAt + dice.between(400, 3 * SECOND) },
  ];
}
