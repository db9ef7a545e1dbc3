import { DAY, MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { CHAINS, exclusiveOrder, fillOf, SOLVERS, withQuote } from './market.ts';

/**
 * A span in which one chain has no fills. After a `halt` it works again, after `unreported` the fills of the span are
 * reported late, and a `dead` chain never fills again. A chain that is `flapping` halts four times over.
 * If the chain has a `node`, that may stand still meanwhile. If it `isToldAfterwards`, the venue reports its orders only at its end.
 */
export function outageOf({ pick, between, odds }, start, node) {
  const kind = odds(0.1) ? 'flapping' : pick(['halt', 'halt', 'unreported', 'dead']);
  const from = start + between(20 * SECOND, MINUTE);
  const length = { flapping: 4 * FLAP, dead: DAY }[kind] ?? between(2 * MINUTE, pick([4, 14]) * MINUTE);
  const standsStill = node && odds(0.5);
  const chain = standsStill ? node.chain : pick(CHAINS);
  return {
    kind,
    chain,
    standsStill,
    from,
    to: from + length,
    lateBy: pick([0, 0, 11 * MINUTE]),
    isToldAfterwards: kind === 'halt' && odds(0.3),
  };
}

const FLAP = 4 * MINUTE;

/** Orders that solvers win while the chain is silent, and the fills on either side. */
export function outageStories({ between, pick, odds }, { kind, chain, standsStill, from, to }, name) {
  let orders = 0;
  function order(solver, at, filledAt) {
    const opening = withQuote(exclusiveOrder(solver, `${name}-x${orders++}`, at, [chain]), solver);
    if (filledAt) return [opening, fillOf(opening, 0, filledAt, solver.address)];
    const refund = { type: 'order.refunded', orderId: opening.orderId, at: at + between(0, 3 * MINUTE) };
    return odds(0.2) ? [opening, refund] : [opening];
  }
  const filled = (solver, at) => order(solver, at - SECOND, at);
  const unfilled = (solver, at) =>
    order(solver, at, kind === 'unreported' ? at + 10 * SECOND : odds(0.3) && kind === 'halt' && to + SECOND);
  const silent = SOLVERS.slice(0, pick(standsStill ? [1, 1, 2] : [1, 2, 2, 3]));
  const starts = kind === 'flapping' ? [0, 1, 2, 3].map((i) => from + i * FLAP) : [from];
  const stories = starts.flatMap((start) =>
    silent.flatMap((solver) => [
      ...(kind === 'flapping' || odds(0.5) ? [filled(solver, start - between(1, 10 * SECOND))] : []),
      unfilled(solver, start + between(SECOND, 90 * SECOND)),
    ]),
  );
  // A later order lengthens its solver's rest, and may be a blackout's second witness.
  const later = silent.map((solver) => unfilled(solver, between(from, Math.min(to, from + 14 * MINUTE))));
  return [...stories, ...later, ...(kind === 'dead' ? [] : [filled(pick(SOLVERS), to)])];
}

/** When the venue learns of a fill on the outage's chain, or undefined if the outage kept it from being made. */
export function learntAt({ kind, from, to, lateBy }, { at }, { between }) {
  if (at < from || at >= to) return kind === 'unreported' && at >= to ? Math.max(at, to + lateBy) : at;
  if (kind === 'unreported') return to + lateBy + between(-MINUTE, MINUTE);
  return kind === 'flapping' && (at - from) % FLAP >= FLAP - 10 * SECOND ? at : undefined;
}
