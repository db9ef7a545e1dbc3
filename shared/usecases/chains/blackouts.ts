import type { BlackoutAnswer } from '../../contract/blackouts.ts';
import { Refusal } from '../../errors.ts';
import type { Chain } from '../../rules/ids.ts';
import { eraOf } from '../../rules/operator/shadow.ts';
import type { StoredRestriction } from '../../rules/selection/restriction.ts';
import { pulseOf } from '../../rules/unfilled/blackout.ts';
import { overdueInForce } from '../../rules/unfilled/giving-way.ts';
import { transact } from '../../store/transact.ts';
import { blackoutView } from '../../views/blackout.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context } from '../context.ts';
import { onLedger } from '../ledger/ledger.ts';
import { readStoredRestrictions } from '../restrictions.ts';
import { readChainSignals } from './signals.ts';

/** Each solver's held orders on each chain. The restrictions count them, so no order is read. */
export const heldOrdersIn = (restrictions: readonly StoredRestriction[]) =>
  restrictions.flatMap(({ solverId, overdue = [] }) =>
    overdue.flatMap((part) => (part.held ? { ...part, solverId, held: part.held } : [])),
  );

export const chainsInBlackout = (restrictions: readonly StoredRestriction[]): Chain[] => [
  ...new Set(heldOrdersIn(restrictions).map(({ chain }) => chain)),
];

/** The chains that are holding orders, those with most first. */
export async function listBlackouts(context: Context): Promise<BlackoutAnswer[]> {
  const { restrictions, shadow } = await readStoredRestrictions(context);
  const parts = heldOrdersIn(restrictions);
  const chains = chainsInBlackout(restrictions);
  const signals = await readChainSignals(context, chains);
  const views = chains.map((chain) => {
    const solvers = parts
      .filter((part) => part.chain === chain)
      .map((part) => ({
        solverId: part.solverId,
        heldOrders: part.held.orders,
        since: part.held.since,
        newestAt: part.held.newest.at,
        givesWay: overdueInForce(part, eraOf(shadow, part.solverId), signals)?.givesWay ?? false,
      }));
    return blackoutView(chain, solvers, signals.pulse(chain));
  });
  return views.sort((a, b) => b.heldOrders - a.heldOrders);
}

/** The next sweep judges the chain's orders that were opened until now, as if there were no blackout. */
export async function releaseBlackout(
  context: Context,
  chain: Chain,
  operator: Operator,
): Promise<{ heldOrders: number }> {
  const blackout = (await listBlackouts(context)).find((other) => other.chain === chain);
  if (!blackout) throw new Refusal(404, 'chain: it is holding no orders');
  const { heldOrders } = blackout;
  await transact(
    context,
    onLedger(context, (ledger, tx) => {
      ledger.putPulse({ ...pulseOf(ledger, chain), releasedTo: tx.now });
      audit(context, tx, operator, 'blackout.release', { chain, heldOrders });
    }),
  );
  return { heldOrders };
}
