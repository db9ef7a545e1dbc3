import { describe, expect, test } from 'vitest';
import { START } from '../given.ts';
import { A_DAY, BASE, ESCROW, market, ORIGIN, OTHER, OUTPUT, STRANGER } from '../market.ts';

const [PASSED, UNFILLABLE] = [{ type: 'passed' }, { type: 'unpayable', reason: 'unfillable' }];
const ESCROWED = { inputSettler: ESCROW };
const output = (fields) => ({ outputs: [{ ...OUTPUT, ...fields }] });

/** Each row of the outcome table that makes a would-be miss. */
const ROWS = {
  filled_by_other: (order) => order.fill(70, STRANGER),
  refunded: (order) => order.refund(),
  not_filled: () => {},
  filled_late: (order) => order.fill(70),
};
const SILENT = ['refunded', 'not_filled'];
const UNFILLED_BY_SOLVER = ['filled_by_other', ...SILENT];
const ALL = Object.keys(ROWS);

/** What a would-be miss comes to after its wait, on chains that are read to the end unless `given` says otherwise. */
function judged(row, { opening, given, answers = {} }) {
  const m = market({ orders: { lateIsMiss: true } });
  m.read(720, ORIGIN, BASE);
  const order = m.open('a', opening);
  given?.(order, m);
  m.moveTo(80);
  ROWS[row](order);
  m.sweepAt(180, 720);
  for (const question of ['settler', 'recipient']) {
    if (order.state() === question) order.answer([answers[question] ?? PASSED]);
  }
  m.sweepAt(780);
  return order.state();
}

describe.each([
  ['nothing is amiss', [], '', {}],
  ['it was funded in time', [], '', { opening: ESCROWED, given: (order) => order.deposit(40) }],
  ['an own fill was refused', ALL, 'contradicted', { given: (order) => order.fill(-30 * A_DAY) }],
  ['nobody deposited', ALL, 'withdrawn', { opening: ESCROWED }],
  [
    'another escrow took a deposit',
    ALL,
    'withdrawn',
    { opening: ESCROWED, given: (o) => o.deposit(5, ORIGIN, '0x01') },
  ],
  ['the deposit left under 20 s', ALL, 'window_too_short', { opening: ESCROWED, given: (order) => order.deposit(41) }],
  [
    'the deposit came after the quote',
    ALL,
    'quote_expired',
    { opening: ESCROWED, given: (order) => order.deposit(51) },
  ],
  [
    'the later of two origins was late',
    ALL,
    'window_too_short',
    { opening: { ...ESCROWED, otherOrigins: [BASE] }, given: (order) => [order.deposit(45, BASE), order.deposit(5)] },
  ],
  ['the origin is not read that far', ALL, 'escrow', { opening: ESCROWED, given: (_, m) => m.read(59, ORIGIN) }],
  ['no reader follows the escrow', [], '', { opening: { inputSettler: '0x01' } }],
  [
    "it is older than the origin's reader",
    ALL,
    'unsupported',
    { opening: ESCROWED, given: (_, m) => Object.assign(m.chains[ORIGIN], { readFrom: START + 1 }) },
  ],
  ['the destination is not read that far', SILENT, 'indexer', { given: (_, m) => m.read(59, BASE) }],
  ['its output has no hash', SILENT, 'unsupported', { opening: output({ hash: undefined }) }],
  ['its settler is not followed', SILENT, 'unsupported', { opening: output({ settler: '0x01' }) }],
  ['nobody watches its chain', SILENT, 'unsupported', { opening: output({ chain: OTHER }) }],
  ['the settler has a fill', SILENT, 'log', { answers: { settler: { type: 'filled', outputIndex: 0, block: 1 } } }],
  ['the node gives no answer', SILENT, 'settler', { answers: { settler: { type: 'none' } } }],
  ['the token refuses', UNFILLED_BY_SOLVER, 'unfillable', { answers: { recipient: UNFILLABLE } }],
  ['it names no recipient', [], '', { opening: output({ recipient: undefined }), answers: { recipient: UNFILLABLE } }],
  ['it is imported', [], '', { opening: { ...ESCROWED, backfill: true }, answers: { recipient: UNFILLABLE } }],
  [
    'an incident covers it',
    ALL,
    'excused',
    { given: (_, m) => Object.assign(m.ledger, { incidents: () => [{ from: 0 }] }) },
  ],
  [
    'it is unfunded, unseen and covered by an incident',
    ALL,
    'withdrawn',
    {
      opening: { ...ESCROWED, ...output({ hash: undefined }) },
      given: (_, m) => Object.assign(m.ledger, { incidents: () => [{ from: 0 }] }),
    },
  ],
])('when %s', (_, rows, expected, circumstances) => {
  test.each(ALL.map((row) => [row, rows.includes(row) ? expected : row]))('%s becomes %s', (row, state) => {
    expect(judged(row, circumstances)).toBe(state);
  });
});

describe('an answer stands', () => {
  function asked(...answers) {
    const m = market();
    m.read(720, BASE);
    const order = m.open();
    m.sweepAt(180, 720);
    order.answer(answers);
    m.sweepAt(780);
    return { m, order };
  }

  test.each([
    ['unfillable', UNFILLABLE, 'unfillable'],
    ['not_filled', PASSED, 'filled_by_other'],
  ])("%s, when a rival's fill moves the order to another row", (before, answer, after) => {
    const { m, order } = asked(PASSED, answer);
    expect(order.state()).toBe(before);
    m.read(0, BASE);
    order.fill(790, STRANGER);
    expect(order.state()).toBe(after);
  });

  test('but a fill on time still counts', () => {
    const { order } = asked(PASSED, UNFILLABLE);
    order.fill(10);
    expect(order.state()).toBe('on_time');
  });

  test('and an order that was never asked about is counted as pending until it is', () => {
    const m = market();
    m.read(720, BASE);
    const order = m.open('a', output({ hash: undefined }));
    m.sweepAt(180, 720);
    order.fill(700, STRANGER);
    expect([order.state(), m.ledger.scope('a', BASE).pending]).toEqual(['recipient', 1]);
    order.answer([PASSED]);
    m.sweepAt(780);
    expect([order.state(), m.ledger.scope('a', BASE).pending]).toEqual(['filled_by_other', 0]);
  });
});

describe.each([
  ['escrow', ORIGIN, ESCROWED, []],
  ['settler', BASE, {}, []],
  ['log', BASE, {}, [{ type: 'filled', outputIndex: 0, block: 1 }]],
  ['recipient', BASE, {}, [PASSED]],
])('an order that waits for the %s', (state, chain, opening, answers) => {
  function waiting() {
    const m = market();
    m.read(0, ORIGIN);
    m.read(720, BASE);
    const order = m.open('a', opening);
    m.sweepAt(180, 720);
    order.answer(answers);
    return { m, order };
  }

  test('is unsupported once that reader is stopped', () => {
    const { m, order } = waiting();
    m.chains[chain].settlers = undefined;
    m.sweepAt(780, 840);
    expect(order.stored()).toMatchObject({ verdict: { reason: 'unsupported' }, finding: { cause: 'stopped', chain } });
  });

  test('is unsupported after 24 hours', () => {
    const { m, order } = waiting();
    m.sweepAt(A_DAY);
    expect(order.state()).toBe(state);
    m.sweepAt(A_DAY + 780);
    expect(order.state()).toBe('unsupported');
  });
});
