import { deploymentPolicy } from '../../../shared/contract/policy.ts';
import { MINUTE, SECOND } from '../../../shared/rules/time.ts';

export const CHAINS = ['eip155:42161', 'eip155:8453'];
const RIVAL = `0x${'e7'.repeat(20)}`;

export const SOLVERS = ['a', 'b'].map((solverId) => ({
  solverId,
  address: `0x${`${solverId}1`.repeat(20)}`,
  otherAddress: `0x${`${solverId}2`.repeat(20)}`,
  email: `${solverId}@solver.example`,
  webhook: `https://${solverId}.solver.example/hook`,
}));

/** Small enough for a few dozen orders in a few minutes to bring pauses, trials, voids and suspensions. */
export const policyOf = ({ pick }) =>
  deploymentPolicy({
    orders: { evmWindowSeconds: 30, otherWindowSeconds: 40, lateFillWaitSeconds: 15, reportGraceSeconds: 5 },
    pauses: {
      windowSeconds: pick([240, 2880, 172_800]),
      missPercent: pick([12, 25, 100]),
      extraMisses: 1,
      missesInARow: pick([2, 3]),
      baseSeconds: pick([20, 70]),
      maxSeconds: 200,
      lookbackSeconds: pick([3600, 2_419_200]),
    },
    trials: { slots: pick([1, 2]), fillsToPass: pick([1, 2, 3]) },
    email: { cap: pick(['all', 'all', 'trial_failures']) },
    breaker: {
      enabled: true,
      windowSeconds: pick([120, 3600]),
      minSwaps: 2,
      suspensionSeconds: pick([30, 90]),
      maxSuspensionSeconds: pick([null, 200]),
    },
  });

export const exclusiveOrder = ({ address }, orderId, at, chains) => ({
  type: 'order.opened',
  orderId,
  at,
  originChain: 'eip155:1',
  fillDeadline: at + 60 * MINUTE,
  outputs: chains.map((chain) => ({ chain })),
  exclusiveFor: address,
  exclusiveUntil: at + 30 * SECOND,
});

export const fillOf = ({ orderId }, outputIndex, at, filler) => ({
  type: 'output.filled',
  orderId,
  outputIndex,
  at,
  filler,
});

/** The facts of one simulated order. `failRate` is how often its solver lets one down. */
export function orderFacts({ odds, pick, between }, solver, orderId, at, failRate) {
  const chains = pick([[CHAINS[0]], [CHAINS[0]], [CHAINS[1]], CHAINS, [CHAINS[0], CHAINS[0]]]);
  let opening = exclusiveOrder(solver, orderId, at, chains);
  if (odds(0.3)) {
    const quote = { solverId: solver.solverId, issuedAt: at - SECOND, expiresAt: at + MINUTE, inputAmount: '1000' };
    const { exclusiveFor: _for, exclusiveUntil: _until, ...open } = opening;
    const originChain = pick(['eip155:1', 'tron:728126428']);
    opening = { ...open, originChain, quote, inputAmount: odds(0.1) ? '900' : '1000' };
  } else if (odds(0.04)) opening = { ...opening, exclusiveFor: RIVAL };

  const fails = odds(failRate);
  const fills = chains.flatMap((_, output) => {
    const [soon, late] = [at + between(0, 25 * SECOND), at + between(41 * SECOND, 2 * MINUTE)];
    const fill = (when, filler) => [fillOf(opening, output, when, filler)];
    if (fails) return pick([[], [], fill(late, solver.address), fill(pick([soon, late]), RIVAL)]);
    // Two reports of one output that disagree: whichever is recorded first stands.
    if (odds(0.04)) return [...fill(soon, solver.address), ...fill(soon, RIVAL)];
    return fill(soon, odds(0.08) ? solver.otherAddress : solver.address);
  });
  const refunds = fails && odds(0.4) ? [{ type: 'order.refunded', orderId, at: at + between(0, MINUTE) }] : [];
  return [opening, ...fills, ...refunds];
}

export function swapFacts({ odds, pick, between }, { solverId }, swapId, at, failRate) {
  const fact = (verb, seconds, fields) => ({ type: `swap.${verb}`, swapId, at: at + seconds * SECOND, ...fields });
  const offer = fact('offered', 0, { solverId, messageHash: 'offered' });
  if (odds(failRate))
    return [
      offer,
      ...pick([[], [fact('expired', 10)], [fact('submitted', 11, { messageHash: 'offered' }), fact('confirmed', 13)]]),
    ];
  const submission = fact('submitted', between(1, 10), { messageHash: odds(0.1) ? 'altered' : 'offered' });
  return [offer, submission, fact(odds(0.15) ? 'failed' : 'confirmed', 12)];
}

export function streamFacts({ odds, between }, { solverId }, streamId, at) {
  const fact = (verb, after, fields) => ({ type: `stream.${verb}`, solverId, streamId, at: at + after, ...fields });
  return [
    fact('connected', 0, odds(0.5) ? { leaseSeconds: 90 } : {}),
    ...(odds(0.5) ? [fact('heartbeat', between(1, 2 * MINUTE))] : []),
    ...(odds(0.5) ? [fact('disconnected', between(1, 4 * MINUTE))] : []),
  ];
}
