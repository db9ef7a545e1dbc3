import { expect, test } from 'vitest';
import { BASE, ESCROW, market, ORIGIN, STRANGER } from '../market.ts';

const ESCROWED = { inputSettler: ESCROW };
const sweep = (at) => (_, m) => m.sweepAt(at);
const read = (upTo, chain) => (_, m) => m.read(upTo, chain);
const lag = (upTo) => (_, m) => {
  m.read(upTo, BASE);
  m.chains[BASE].isLagging = true;
};
const indexed = (upTo) => (_, m) => {
  m.read(upTo, BASE);
  m.chains[BASE].settlers = undefined;
};
const refund = (order) => order.refund();
const deposit = (after) => (order) => order.deposit(after);
const passes = (order) => order.answer([{ type: 'passed' }]);

// Each story gives the order's state after each step. A star marks an order that has been found overdue.
test.each([
  ['silence', {}, [sweep(119), sweep(120), sweep(719), sweep(720)], 'window fill* fill* not_filled*'],
  ['imported history', { backfill: true }, [sweep(120), sweep(720)], 'fill not_filled'],
  [
    'a stalled indexer',
    {},
    [indexed(0), sweep(120), sweep(720), indexed(660), sweep(780)],
    'window fill* indexer* indexer* not_filled*',
  ],
  [
    'a refund before the indexer',
    {},
    [indexed(0), refund, sweep(120), indexed(60), sweep(180)],
    'window refunded indexer* indexer* refunded*',
  ],
  [
    'a reader that asks, and leaves the miss to the sweep',
    {},
    [read(660, BASE), sweep(720), passes, passes, sweep(720)],
    'window settler* recipient* sweep* not_filled*',
  ],
  [
    'a reader that is behind its node, and catches up',
    {},
    [lag(0), sweep(120), sweep(900), read(100, BASE), sweep(960)],
    'window reader reader reader indexer*',
  ],
  ['a reader that never quite does', {}, [lag(0), sweep(120), lag(660), sweep(900)], 'window reader reader settler'],
  [
    'a deposit that is read late',
    ESCROWED,
    [read(0, ORIGIN), sweep(120), deposit(5), sweep(180)],
    'window escrow window fill*',
  ],
  [
    'a deposit that is made late',
    ESCROWED,
    [read(0, ORIGIN), sweep(120), deposit(45), sweep(180), sweep(720)],
    'window escrow fill fill window_too_short',
  ],
  [
    'an abandoned checkout',
    ESCROWED,
    [read(0, ORIGIN), sweep(120), read(60, ORIGIN), sweep(180), sweep(720)],
    'window escrow escrow fill withdrawn',
  ],
  [
    "an origin's reader that is stopped before the wait is over",
    ESCROWED,
    [read(0, ORIGIN), sweep(120), (_, m) => delete m.chains[ORIGIN].settlers, sweep(180), sweep(720)],
    'window escrow escrow fill unsupported',
  ],
  [
    "a rival's fill",
    {},
    [read(0, BASE), (order) => order.fill(0, STRANGER), sweep(120), passes, sweep(180)],
    'window recipient recipient sweep filled_by_other',
  ],
  [
    'a log that turns up',
    {},
    [
      read(660, BASE),
      sweep(720),
      (order) => order.answer([{ type: 'filled', outputIndex: 0, block: 1 }]),
      (order) => order.fill(10),
    ],
    'window settler* log* on_time*',
  ],
])('%s', (_, opening, steps, expected) => {
  const m = market();
  const order = m.open('a', opening);
  const states = steps.map((step) => {
    step(order, m);
    return order.state() + (order.stored().overdueAt ? '*' : '');
  });
  expect(states.join(' ')).toBe(expected);
});
