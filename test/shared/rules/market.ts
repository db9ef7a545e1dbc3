import { MemoryLedger } from '../../../cli/backtest/ledger.ts';
import { applyEvent } from '../../../shared/rules/apply.ts';
import { findOverdue, judgeWaiting, noteAnswer, toBeAsked } from '../../../shared/rules/orders/steps.ts';
import { placeOf, releasedUpTo } from '../../../shared/rules/orders/wait.ts';
import { DEFAULT_POLICY, withOverride } from '../../../shared/rules/policy.ts';
import { DAY, MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { START } from './given.ts';

export const [ORIGIN, BASE, OTHER] = ['eip155:1', 'eip155:8453', 'eip155:10'];
export const [SETTLER, ESCROW, STRANGER] = ['0x5e', '0xe5', '0xff'];
export const OUTPUT = { chain: BASE, token: '0xcc', recipient: '0xdd', settler: SETTLER, hash: 'h', settlerHash: 's' };

/**
 * The rules on a ledger in memory, with no server. Times are seconds after the start. Orders are exclusive for a minute,
 * so they are overdue at 120 and due at 720. `chains` holds each chain's progress.
 */
export function market(override = {}) {
  const ledger = new MemoryLedger(withOverride(DEFAULT_POLICY, override), () => {});
  const chains = {};
  const instant = (seconds) => START + seconds * SECOND;
  const progress = (chain) => chains[chain];
  Object.assign(ledger, { now: START, progress, hasReaders: () => Object.values(chains).some((one) => one.settlers) });
  ledger.registrantOf = (address) => (address === STRANGER ? undefined : address);
  const seconds = () => (ledger.now - START) / SECOND;

  const isDue = (order, queues) => {
    const place = placeOf(order);
    if (!queues.includes(place?.queue)) return false;
    return place.at <= (place.chain ? releasedUpTo(place.queue, chains[place.chain], ledger.now) : ledger.now);
  };
  function sweep() {
    const due = (...queues) => [...ledger.orders.values()].filter((order) => isDue(order, queues));
    for (const { orderId } of due('overdue', 'reader')) findOverdue(ledger, orderId);
    for (const { orderId } of due('escrow', 'indexer', 'answer')) judgeWaiting(ledger, orderId);
    for (const { orderId } of due('judgement')) judgeWaiting(ledger, orderId);
  }

  function open(solverId = 'a', { at = seconds(), backfill, ...fields } = {}) {
    const orderId = `0x${String(ledger.orders.size).padStart(64, '0')}`;
    const report = (type, fact) => applyEvent(ledger, { type, orderId, ...fact }, backfill);
    const quote = { solverId, issuedAt: instant(at), expiresAt: instant(at + 50), inputAmount: '1' };
    const terms = { exclusiveFor: solverId, exclusiveUntil: instant(at + 60), fillDeadline: instant(at) + 2 * DAY };
    report('order.opened', { at: instant(at), originChain: ORIGIN, outputs: [OUTPUT], quote, ...terms, ...fields });
    const stored = () => ledger.order(orderId);
    return {
      stored,
      fill: (after, filler = solverId, outputIndex = 0) =>
        report('output.filled', { at: instant(at + after), filler, outputIndex }),
      deposit: (after, chain = ORIGIN, escrow = ESCROW) =>
        report('order.deposited', { at: instant(at + after), chain, escrow }),
      refund: (after) => report('order.refunded', { at: after === undefined ? ledger.now : instant(at + after) }),
      withdraw: (after) => report('order.withdrawn', { at: instant(at + after) }),
      /** The reader of that chain answers what it is asked, a question at a time. */
      answer(answers, chain = BASE) {
        for (const answer of answers) noteAnswer(ledger, toBeAsked(ledger, orderId, chain), answer);
      },
      /** Its reason or, while it is pending, what it waits for. */
      state: () => stored().waiting?.state ?? stored().verdict.reason,
    };
  }

  return {
    ledger,
    chains,
    open,
    /** Gives these chains a reader, which has read up to that time. */
    read(upTo, ...names) {
      for (const chain of names) chains[chain] = { settlers: [SETTLER, ESCROW], indexedTo: instant(upTo) };
    },
    moveTo(to) {
      ledger.now = instant(to);
    },
    sweepAt(...times) {
      for (const to of times) {
        ledger.now = instant(to);
        sweep();
      }
    },
  };
}

export const A_DAY = DAY / SECOND;
export const minutes = (count) => (count * MINUTE) / SECOND;
