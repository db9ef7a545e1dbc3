import type { Ledger } from '../ledger.ts';
import { type CountedOrder, unfilledOutputs } from '../orders/order.ts';
import { type OrderReason, type OrderVerdict, WAITING } from '../orders/outcome.ts';
import type { Hold } from '../orders/wait.ts';
import { checkDeposit } from './deposit.ts';
import { excuseOf } from './excuse.ts';
import { checkRecipients, checkSettlers } from './questions.ts';
import { type Check, found, PASSED } from './result.ts';
import { checkKeptFills, checkProgress, checkVisibility } from './visibility.ts';

export const CHECK_NAMES = [
  'contradiction',
  'deposit',
  'progress',
  'visibility',
  'settler',
  'recipient',
  'excuse',
] as const;
export type CheckName = (typeof CHECK_NAMES)[number];

interface Row {
  name: CheckName;
  check: Check;
  /** It is only for a miss that rests on the lack of a fill. */
  ofSilence?: true;
  /** Imported history skips it. */
  needsReader?: true;
  /** It is made again even of an order that has had its answers. */
  isRepeated?: true;
}

/** What Fillwatch asks about the chain and the user, between a contradiction and an excuse. */
const ROWS: readonly Row[] = [
  { name: 'deposit', check: checkDeposit, needsReader: true },
  { name: 'progress', check: checkProgress, ofSilence: true },
  { name: 'visibility', check: checkKeptFills, ofSilence: true, isRepeated: true },
  { name: 'visibility', check: checkVisibility, ofSilence: true },
  { name: 'settler', check: checkSettlers, ofSilence: true, needsReader: true },
  { name: 'recipient', check: checkRecipients, needsReader: true },
];

/** An order with what was learnt in judging it. If a check has no answer yet, it is pending and has a `hold`. */
export interface Ruling {
  order: CountedOrder;
  verdict: OrderVerdict;
  hold?: Hold;
}

const excluded = (order: CountedOrder, reason: OrderReason): Ruling => ({
  order,
  verdict: { outcome: 'excluded', reason },
});

/** The one way from a would-be miss to a miss. The first check that applies decides. */
export function checkMiss(ledger: Ledger, order: CountedOrder, miss: OrderVerdict): Ruling {
  if (order.refusedFills) return excluded(order, 'contradicted');

  const isSilence = miss.reason !== 'filled_by_other' && unfilledOutputs(order).length > 0;
  const rows = ROWS.filter(
    ({ ofSilence, needsReader }) => (isSilence || !ofSilence) && !(needsReader && order.backfilled),
  );
  const standing = rows.some(({ name }) => name === order.finding?.check) ? order.finding : undefined;
  const isAnswered = standing !== undefined || order.passedChecksAt !== undefined;
  for (const { name, check, isRepeated } of rows) {
    const result =
      name === standing?.check ? found(standing) : isAnswered && !isRepeated ? PASSED : check(ledger, order);
    if (result.type === 'held') return { order, verdict: WAITING, hold: result.hold };
    if (result.type === 'found') return excluded({ ...order, finding: result.finding }, result.finding.reason);
  }

  const passed = { ...order, finding: undefined, passedChecksAt: order.passedChecksAt ?? ledger.now };
  const excused = order.excusedBy ? passed : { ...passed, ...excuseOf(ledger, order) };
  return excused.excusedBy ? excluded(excused, 'excused') : { order: passed, verdict: miss };
}
