import { deploymentPolicy } from '../../../shared/contract/policy.ts';
import { MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { orderIdOf } from '../world/names.ts';
import { ESCROW, SETTLER, settlerHashOf, TOKEN, USER } from '../world/node.ts';

export const CHAINS = ['eip155:42161', 'eip155:8453'];
export const SEGMENTS = ['large', 'stable'];
export const VENUE_WEBHOOK = 'https://venue.example/hook';
const RIVAL = `0x${'e7'.repeat(20)}`;

export const SOLVERS = ['a', 'b', 'c'].map((solverId) => ({
  solverId,
  address: `0x${`${solverId}1`.repeat(20)}`,
  otherAddress: `0x${`${solverId}2`.repeat(20)}`,
  email: `${solverId}@solver.example`,
  webhook: `https://${solverId}.solver.example/hook`,
}));

/** Small enough for a few dozen orders in a few minutes to bring pauses, trials, voids and suspensions. */
export const policyOf = ({ pick, odds }, isHonest) =>
  deploymentPolicy({
    orders: {
      evmWindowSeconds: 30,
      otherWindowSeconds: 40,
      lateFillWaitSeconds: pick([15, 90]),
      reportGraceSeconds: 5,
      requireQuote: pick(['auto', 'auto', false]),
      holdInBlackouts: isHonest || odds(0.9),
      maxOverdue: pick([false, 1, 1, 2, 2, 3]),
      lateIsMiss: odds(0.2),
    },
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
    chains: odds(0.3) ? { [pick(CHAINS)]: { pauses: { missesInARow: 2, missPercent: 50 } } } : {},
  });

/** An operator's layer. An empty one puts the deployment's policy back. */
export function layerOf({ pick, odds }) {
  const limits = () => ({
    orders: { maxOverdue: pick([false, 1, 2, 3]) },
    pauses: { missPercent: pick([0, 25, 100]), baseSeconds: pick([30, 60]) },
    trials: { slots: pick([1, 2, 3]) },
  });
  const { orders, ...others } = odds(0.5) ? limits() : {};
  const terms = { evmWindowSeconds: pick([20, 45]), lateFillWaitSeconds: pick([15, 60]), lateIsMiss: odds(0.5) };
  return odds(0.15) ? {} : { orders: { ...orders, ...terms }, ...others, chains: { [pick(CHAINS)]: limits() } };
}

const outputOf = (chain, hash) => ({
  chain,
  settler: SETTLER,
  hash,
  settlerHash: settlerHashOf(hash),
  token: TOKEN,
  recipient: USER,
});

export const chainsOf = ({ pick }) => pick([[CHAINS[0]], [CHAINS[0]], [CHAINS[1]], CHAINS, [CHAINS[0], CHAINS[0]]]);

export const anySegment = ({ odds }) => (odds(0.65) ? undefined : SEGMENTS[odds(0.8) ? 0 : 1]);

export const exclusiveOrder = ({ address }, name, at, chains, segment) => ({
  type: 'order.opened',
  orderId: orderIdOf(name),
  at,
  originChain: 'eip155:1',
  fillDeadline: at + 60 * MINUTE,
  outputs: chains.map((chain, index) => outputOf(chain, `${name}.${index}`)),
  segment,
  exclusiveFor: address,
  exclusiveUntil: at + 30 * SECOND,
});

export const withQuote = (opening, { solverId }) => ({
  ...opening,
  quote: { solverId, issuedAt: opening.at - SECOND, expiresAt: opening.at + MINUTE, inputAmount: '1000' },
  inputAmount: '1000',
});

export const fillOf = ({ orderId }, outputIndex, at, filler) => ({
  type: 'output.filled',
  orderId,
  outputIndex,
  at,
  filler,
});

export const depositOf = ({ orderId }, at, escrow = ESCROW) => ({ type: 'order.deposited', orderId, at, escrow });

/** The user's deposit, in good time, if the order names an escrow. */
export const fundingOf = ({ between }, opening) =>
  opening.inputSettler ? [depositOf(opening, opening.at + between(-5 * SECOND, 5 * SECOND))] : [];

export const byHash = ({ outputIndex, ...fill }, { outputs }) => ({ ...fill, outputHash: outputs[outputIndex].hash });

function openingOf({ odds, pick }, solver, name, at, { chains, segment, quoteRate }) {
  const exclusive = exclusiveOrder(solver, name, at, chains, segment);
  const [first, second] = exclusive.outputs;
  // Two outputs that are the same in every field have one hash.
  if (first.chain === second?.chain && odds(0.5)) exclusive.outputs[1] = first;
  else if (odds(0.04)) exclusive.outputs[0] = { chain: first.chain };
  else if (odds(0.06)) exclusive.outputs[0] = { chain: first.chain, settler: SETTLER, hash: first.hash };

  if (odds(0.3)) {
    const { exclusiveFor: _for, exclusiveUntil: _until, ...open } = withQuote(exclusive, solver);
    return { ...open, originChain: pick(['eip155:1', 'tron:728126428']), inputAmount: odds(0.1) ? '900' : '1000' };
  }
  if (odds(0.04)) return { ...exclusive, exclusiveFor: RIVAL };
  if (odds(0.5)) Object.assign(exclusive, { originChain: pick(CHAINS), inputSettler: ESCROW });
  return odds(quoteRate) ? withQuote(exclusive, solver) : exclusive;
}

/** The facts of one simulated order, its opening first. `failRate` is how often its solver lets one down, and a large one fares worse. */
export function orderFacts(chance, solver, name, at, { failRate, quoteRate }) {
  const { odds, pick, between } = chance;
  const segment = anySegment(chance);
  const opening = openingOf(chance, solver, name, at, { chains: chainsOf(chance), segment, quoteRate });
  const { orderId } = opening;

  const fails = odds(segment === 'large' ? Math.sqrt(failRate) : failRate);
  const [soon, late] = [at + between(0, 25 * SECOND), at + between(41 * SECOND, 3 * MINUTE)];
  const fills = opening.outputs.flatMap(({ hash }, output) => {
    const named = (fill) => (hash && odds(0.4) ? byHash(fill, opening) : fill);
    const fill = (when, filler) => [named(fillOf(opening, output, when, filler))];
    // A node gave a block time of 0.
    if (odds(0.03)) return fill(0, pick([solver.address, solver.address, RIVAL]));
    if (fails) return pick([[], [], fill(late, solver.address), fill(pick([soon, late]), RIVAL)]);
    // Two reports of one output that disagree: whichever is recorded first stands.
    if (odds(0.05)) return [...fill(soon, solver.address), ...fill(soon + pick([-1, 0]) * SECOND, RIVAL)];
    return fill(soon + output * between(0, SECOND), odds(0.08) ? solver.otherAddress : solver.address);
  });
  const sometimes = (probability, fact) => (odds(probability) ? [{ orderId, ...fact }] : []);
  return [
    opening,
    ...fundingOf(chance, opening),
    ...fills,
    ...sometimes(0.03, { type: 'output.filled', at: soon, filler: solver.address, outputHash: 'of no output' }),
    ...sometimes(fails ? 0.4 : 0, { type: 'order.refunded', at: at + between(0, pick([1, 1, 5]) * MINUTE) }),
    ...sometimes(fails ? 0.15 : 0.02, { type: 'order.withdrawn', at: at + between(0, 3 * MINUTE) }),
  ];
}

/** `streamIds` are the maker's streams, one of which the offer may name. */
export function swapFacts({ odds, pick, between }, { solverId }, swapId, at, { failRate, streamIds = [] }) {
  const fact = (verb, seconds, fields) => ({ type: `swap.${verb}`, swapId, at: at + seconds * SECOND, ...fields });
  const reply = (seconds, fields) => fact('submitted', seconds, { messageHash: 'offered', ...fields });
  const offer = fact('offered', 0, { solverId, messageHash: 'offered', streamId: pick(streamIds) });
  const withdrawals = odds(0.1) ? [fact('withdrawn', between(1, 90))] : [];
  if (odds(failRate)) {
    const unsigned = [reply(between(1, 10), { missingSigners: [0, 1] }), fact('failed', 12)];
    const late = [reply(11), fact('confirmed', 13)];
    return [offer, ...pick([[], [], [fact('expired', 10)], late, unsigned]), ...withdrawals];
  }
  // Signer 0 is the taker, who may sign last.
  const submission = reply(between(1, 10), odds(0.1) ? { messageHash: 'altered' } : { missingSigners: [0] });
  return [offer, submission, fact(odds(0.15) ? 'failed' : 'confirmed', 12), ...withdrawals];
}

export function streamFacts({ odds, between }, { solverId }, streamId, at) {
  const fact = (verb, after, fields) => ({ type: `stream.${verb}`, solverId, streamId, at: at + after, ...fields });
  return [
    fact('connected', 0, odds(0.6) ? { leaseSeconds: 90 } : {}),
    ...(odds(0.5) ? [fact('heartbeat', between(1, 2 * MINUTE))] : []),
    ...(odds(0.5) ? [fact('disconnected', between(1, 4 * MINUTE))] : []),
  ];
}
