import { MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { ESCROW, USER } from '../world/node.ts';
import { anySegment, CHAINS, chainsOf, exclusiveOrder, fillOf, fundingOf, SOLVERS, withQuote } from './market.ts';
import { spoiltOrder } from './users.ts';

// A market whose solvers fill every order that they can. It keeps within the limits that the rules state.

export function honestFacts(chance, solver, name, at, { node }) {
  const { odds, pick, between } = chance;
  const order = withQuote(exclusiveOrder(solver, name, at, chainsOf(chance), anySegment(chance)), solver);
  if (odds(0.5)) return spoiltOrder(chance, order, node);
  const opening = odds(0.5) ? { ...order, originChain: pick(CHAINS), inputSettler: ESCROW } : order;
  // A node gave a block time of 0.
  const filledAt = odds(0.03) ? 0 : at + between(0, 15 * SECOND);
  const fills = opening.outputs.map((_, output) => fillOf(opening, output, filledAt, solver.address));
  // An escrow refunds an order whose fill was never proved to it.
  const refund = { type: 'order.refunded', orderId: opening.orderId, at: at + between(0, 3 * MINUTE) };
  return [opening, ...fundingOf(chance, opening), ...fills, ...(odds(0.2) ? [refund] : [])];
}

/** A halt that is long enough to be told from a failure. It ends on a whole minute, as a blackout does. */
export function honestOutageOf({ pick, between, odds }, start, node) {
  const from = start + between(20 * SECOND, MINUTE);
  const to = (Math.ceil(from / MINUTE) + between(3, 8)) * MINUTE;
  const chain = pick(CHAINS);
  const [kind, standsStill] = [pick(['halt', 'halt', 'unreported']), chain === node?.chain && odds(0.5)];
  return { kind, chain, standsStill, from, to, lateBy: pick([0, 11 * MINUTE]), isToldAfterwards: odds(0.3) };
}

/** Two solvers win orders in an outage, the first in the minute of the chain's last fill. Some are refunded or taken later. */
export function honestOutageStories({ between, pick }, { kind, chain, from, to }, name) {
  let orders = 0;
  const open = (solver, at) => withQuote(exclusiveOrder(solver, `${name}-x${orders++}`, at, [chain]), solver);
  const filled = (solver, opening) => [opening, fillOf(opening, 0, opening.at + SECOND, solver.address)];
  function won(solver, at) {
    const opening = open(solver, at);
    if (kind === 'unreported') return filled(solver, opening);
    const refund = { type: 'order.refunded', orderId: opening.orderId, at: to };
    return [opening, ...pick([[], [refund], [fillOf(opening, 0, to + between(2, 5) * MINUTE, USER)]])];
  }
  return SOLVERS.slice(0, 2).flatMap((solver) => [
    filled(solver, open(solver, from - 5 * SECOND)),
    won(solver, from),
    won(solver, from + between(MINUTE, 2 * MINUTE)),
    filled(solver, open(solver, to)),
  ]);
}
