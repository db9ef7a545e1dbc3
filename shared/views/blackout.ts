import type { BlackoutAnswer } from '../contract/blackouts.ts';
import { chainName } from '../contract/chain-names.ts';
import { iso, isoOrNull } from '../contract/time.ts';
import type { Chain } from '../rules/ids.ts';
import type { Pulse } from '../rules/unfilled/blackout.ts';
import { plural, timeInWords } from './words.ts';

const SOLVERS_NAMED = 20;

export interface HeldSolver {
  solverId: string;
  heldOrders: number;
  since: number;
  newestAt: number;
  givesWay: boolean;
}

export function blackoutView(chain: Chain, solvers: readonly HeldSolver[], pulse: Pulse | undefined): BlackoutAnswer {
  const heldOrders = solvers.reduce((sum, solver) => sum + solver.heldOrders, 0);
  const { latestFill, releasedTo = -1 } = pulse ?? {};
  const newestAt = Math.max(...solvers.map((solver) => solver.newestAt));
  const held = `${plural(heldOrders, 'order')} of ${plural(solvers.length, 'solver')} ${heldOrders === 1 ? 'is' : 'are'} held`;
  const explanation = () => {
    if (newestAt <= releasedTo)
      return `${held} on ${chainName(chain)}. An operator has released them, so the next sweep judges them, or the end of the one more wait that a fill gave them.`;
    if (latestFill && newestAt <= latestFill.at)
      return `${chainName(chain)} has had a fill again. ${held} for one more wait, and then judged.`;
    const since = latestFill ? ` since ${timeInWords(latestFill.at)}` : '';
    return `No fill has been seen on ${chainName(chain)}${since}, so the chain or the reporting may be down. ${held} and not judged.`;
  };
  return {
    chain,
    since: iso(Math.min(...solvers.map(({ since }) => since))),
    heldOrders,
    latestFillAt: isoOrNull(latestFill?.at),
    solvers: solvers
      .toSorted((a, b) => b.heldOrders - a.heldOrders)
      .slice(0, SOLVERS_NAMED)
      .map(({ solverId, heldOrders, givesWay }) => ({ solverId, heldOrders, givesWay })),
    solverCount: solvers.length,
    explanation: explanation(),
  };
}
