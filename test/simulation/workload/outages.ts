import { DAY, MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { CHAINS, exclusiveOrder, fillOf, SOLVERS, withQuote } from './market.ts';

/**
 * A span in which one chain has no fills. After a `halt` it works again, after `unreported` the fills of the span are
 * reported late, and a `dead` chain never fills again. A chain that is `flapping` halts four times over.
 */
export function outageOf({ pick, between, odds }, start) {
  const kind = odds(0.1) ? 'flapping' : pick(['halt', 'halt', 'unreported', 'dead']);
  const from = start + between(20 * SECOND, MINUTE);
  const length = { flapping: 4 * FLAP, dead: DAY }[kind] ?? between(2 * MINUTE, 4 * MINUTE);
  return { kind, chain: pick(CHAINS), from, to: from + length, lateBy: pick([0, 11 * MINUTE]) };
}

const FLAP = 4 * MINUTE;

/** Orders that several solvers win as the chain goes silent, and the fills on either side. */
export function outageStories({ between, pick, odds }, { kind, chain, from, to }, name) {
  let orders = 0;
  function order(solver, at, filledAt) {
    const opening = withQuote(exclusiveOrder(solver, `${name}-x${orders++}`, at, [chain]), solver);
    return filledAt ? [opening, fillOf(opening, 0, filledAt, solver.address)] : [opening];
  }
  const filled = (solver, at) => order(solver, at - SECOND, at);
  const silent = SOLVERS.slice(0, pick([2, 2, 3]));
  const starts = kind === 'flapping' ? [0, 1, 2, 3].map((i) => from + i * FLAP) : [from];
  const stories = starts.flatMap((start) =>
    silent.flatMap((solver) => {
      const at = start + between(SECOND, 40 * SECOND);
      return [
        ...(kind === 'flapping' || odds(0.5) ? [filled(solver, start - between(1, 10 * SECOND))] : []),
        order(solver, at, kind === 'unreported' ? at + 10 * SECOND : odds(0.3) && kind === 'halt' && to + SECOND),
      ];
    }),
  );
  return kind === 'dead' ? stories : [...stories, filled(pick(SOLVERS), to)];
}

/** When the venue learns of a fill on the outage's chain, or undefined if the outage kept it from being made. */
export function learntAt({ kind, from, to, lateBy }, { at }, { between }) {
  if (at < from || at >= to) return kind === 'unreported' && at >= to ? Math.max(at, to + lateBy) : at;
  if (kind === 'unreported') return to + lateBy + between(-MINUTE, MINUTE);
  return kind === 'flapping' && (at - from) % FLAP >= FLAP - 10 * SECOND ? at : undefined;
}
