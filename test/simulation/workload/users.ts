import { MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { BLOCKED, COIN, CONTRACT, ESCROW, FROZEN_TOKEN, SETTLER, USER } from '../world/node.ts';
import { depositOf, fillOf } from './market.ts';

// Users who leave a solver an order that it cannot fill. Each takes an opening, and gives the order's facts.

/** Afterwards the user may fill the order itself, or be refunded. */
function sequelOf({ pick, between }, opening) {
  const { orderId, outputs } = opening;
  const at = opening.at + between(31 * SECOND, 2 * MINUTE);
  return pick([
    [],
    outputs.map((_, output) => fillOf(opening, output, at, USER)),
    [{ type: 'order.refunded', orderId, at }],
  ]);
}

/** Anyone can have another contract emit a deposit under the order's id. */
const abandons = ({ odds }, opening) => (odds(0.3) ? [depositOf(opening, opening.at, SETTLER)] : []);

const depositsLate = ({ between, pick }, opening) => [
  depositOf(opening, opening.at + between(12, pick([28, 120])) * SECOND),
];

/** The user deposits late or never. Where no reader follows the escrow, it is for the venue to withdraw the order. */
function unfunded(chance, order, node) {
  const { pick, between } = chance;
  const origins = node && pick([{ originChain: node.chain }, { originChain: 'eip155:1', otherOrigins: [node.chain] }]);
  const opening = { ...order, ...origins, inputSettler: ESCROW };
  const withdrawal = { type: 'order.withdrawn', orderId: order.orderId, at: order.at + between(0, 4 * MINUTE) };
  return [
    opening,
    ...(node ? pick([abandons, depositsLate])(chance, opening) : [withdrawal]),
    ...sequelOf(chance, opening),
  ];
}

/** The order's last output is to the chain that is read, and cannot be paid there. */
function unpayable(chance, order, { chain }) {
  const flaw = chance.pick([{ recipient: BLOCKED }, { token: FROZEN_TOKEN }, { token: COIN, recipient: CONTRACT }]);
  const opening = { ...order, outputs: order.outputs.with(-1, { ...order.outputs.at(-1), chain, ...flaw }) };
  return [opening, ...sequelOf(chance, opening)];
}

/** An order that goes unfilled through its user's doing. */
export const spoiltOrder = (chance, opening, node) =>
  (node && chance.odds(0.5) ? unpayable : unfunded)(chance, opening, node);
