import { describe, expect, test } from 'vitest';
import { afterDamage, noteStandstill } from '../../../../shared/rules/unfilled/pulse.ts';
import { START } from '../given.ts';
import { A_DAY, BASE, ESCROW, market, minutes, ORIGIN, STRANGER } from '../market.ts';

const witnessesOf = ({ ledger }) => ledger.pulse(BASE)?.witnesses.length ?? 0;
const statesOf = (orders) => [...new Set(orders.map((order) => order.state()))];

test.each([
  ['refunded', 1, {}, (order) => order.refund()],
  ['taken by a rival', 1, {}, (order) => order.fill(200, STRANGER)],
  ['filled late', 1, {}, (order) => order.fill(121)],
  ['filled within a minute of its window', 0, {}, (order) => order.fill(120)],
  ['withdrawn after its window', 1, {}, (order) => order.withdraw(61)],
  ['withdrawn inside its window', 0, {}, (order) => order.withdraw(60)],
  ['imported, and judged by a sweep', 1, { backfill: true }, (_, m) => m.sweepAt(3700)],
  ['imported with a refund after its window', 1, { backfill: true }, (order) => order.refund(61)],
  ['imported with a refund inside its window', 0, { backfill: true }, (order) => order.refund(60)],
  ['never funded', 0, { inputSettler: ESCROW }, (order) => order.refund()],
  ['funded, and refunded', 1, { inputSettler: ESCROW }, (order) => [order.deposit(5), order.refund()]],
  ['over 48 hours old', 0, { at: -2 * A_DAY }, (order) => order.refund()],
])('an order that is reported afterwards and %s makes %i witnesses', (_, expected, opening, ending) => {
  const m = market();
  m.moveTo(3600);
  m.read(3600, ORIGIN);
  ending(m.open('a', { at: 0, ...opening }), m);
  expect(witnessesOf(m)).toBe(expected);
});

test('two solvers whose orders are always refunded first are excused for a day, and no more', () => {
  const m = market();
  const reasons = [0, 12, 23.9, 24.5].map((hour) => {
    m.moveTo(minutes(60 * hour) + 70);
    const orders = ['a', 'b'].map((solver) => m.open(solver, { at: minutes(60 * hour) }));
    for (const order of orders) order.refund();
    return orders[1].state();
  });
  expect(reasons).toEqual(['excused', 'excused', 'excused', 'refunded']);
});

describe('dropped evidence blames nobody', () => {
  test('when 150 solvers witness a halt', () => {
    const m = market();
    m.chains[BASE] = { indexedTo: START };
    const orders = Array.from({ length: 300 }, (_, i) => {
      m.sweepAt(12 * i);
      return m.open(`solver-${i % 150}`);
    });
    m.sweepAt(minutes(70), minutes(80));
    m.chains[BASE].indexedTo = m.ledger.now;
    m.sweepAt(minutes(81));
    expect([witnessesOf(m), statesOf(orders)]).toEqual([200, ['excused']]);
  });

  test('when the indexer is 49 hours behind', () => {
    const m = market();
    m.chains[BASE] = { indexedTo: START };
    const halted = [m.open('a'), m.open('b')];
    m.sweepAt(120, minutes(60));
    const alone = m.open('c');
    m.open('a').fill(10);
    m.sweepAt(minutes(80), minutes(49 * 60));
    m.open('a').fill(0);
    m.chains[BASE].indexedTo = m.ledger.now;
    m.sweepAt(minutes(49 * 60 + 1));
    expect([witnessesOf(m), statesOf(halted), alone.state()]).toEqual([0, ['excused'], 'not_filled']);
  });

  test('when the node was down for as long', () => {
    const m = market();
    m.chains[BASE] = { indexedTo: START, isLagging: true };
    const order = m.open('a', { at: 1 });
    m.sweepAt(180, minutes(49 * 60));
    noteStandstill(m.ledger, BASE, START);
    m.chains[BASE] = { indexedTo: m.ledger.now };
    m.sweepAt(minutes(49 * 60 + 1));
    expect(order.state()).toBe('excused');
  });

  test('when the pulse is damaged, though later orders are judged as ever', () => {
    const m = market();
    const halted = [m.open('a'), m.open('b')];
    m.sweepAt(120);
    m.ledger.putPulse(afterDamage(BASE, m.ledger.now));
    const later = m.open('c');
    m.sweepAt(240, 840);
    expect([statesOf(halted), later.state()]).toEqual([['excused'], 'not_filled']);
  });
});
