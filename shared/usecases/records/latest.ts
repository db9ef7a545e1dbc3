import type { SwapAnswer } from '../../contract/maker-answers.ts';
import type { OrderAnswer } from '../../contract/order-answers.ts';
import type { SolversPauseAnswer } from '../../contract/pause-answers.ts';
import { eraOf } from '../../rules/operator/shadow.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { LATEST_MISSES } from '../../store/kinds/latest-misses.ts';
import { PAUSES, pauses, voidedByIncident } from '../../store/kinds/pauses.ts';
import { getPage, mapPage, type Page, type PageRequest } from '../../store/page.ts';
import { inIndex, type Scan, scan } from '../../store/read.ts';
import { pauseView } from '../../views/pause.ts';
import type { Context } from '../context.ts';
import { readShadowSwitches } from '../restrictions.ts';
import { listOrders, listSwaps } from './records.ts';

// Lists that cut across solvers, for the operator.

/** More than are shown, since the misses of some will have been corrected. */
const SOLVERS_ASKED = 25;

async function pausesIn(context: Context, range: Scan, request: PageRequest): Promise<Page<SolversPauseAnswer>> {
  const [page, shadow] = await Promise.all([getPage(context, pauses, range, request), readShadowSwitches(context)]);
  return mapPage(page, (pause) => ({
    ...pauseView(pause, { now: context.clock.now(), era: eraOf(shadow, pause.solverId) }),
    solverId: pause.solverId,
  }));
}

export const listLatestPauses = (context: Context, request: PageRequest) =>
  pausesIn(context, inIndex('list', PAUSES), request);

export const listPausesVoidedBy = (context: Context, incidentId: string, request: PageRequest) =>
  pausesIn(context, inIndex('sparse', voidedByIncident(incidentId)), request);

export type LatestMiss = { solverId: string; at: string } & ({ order: OrderAnswer } | { swap: SwapAnswer });

/** The newest missed orders and unfilled swaps, by when they were opened or offered. */
export async function listLatestMisses(context: Context, limit: number): Promise<LatestMiss[]> {
  const latest = await scan(context, { ...inIndex('list', LATEST_MISSES), descending: true }, SOLVERS_ASKED);
  const lists = latest.map(solverIdOf).map(async (solverId) => {
    const [orders, swaps] = await Promise.all([
      listOrders(context, solverId, { limit, outcome: 'missed' }),
      listSwaps(context, solverId, { limit, outcome: 'unfilled' }),
    ]);
    return [
      ...orders.data.map((order) => ({ solverId, at: order.openedAt, order })),
      ...swaps.data.map((swap) => ({ solverId, at: swap.offeredAt, swap })),
    ];
  });
  const misses = (await Promise.all(lists)).flat();
  return misses.sort((a, b) => b.at.localeCompare(a.at)).slice(0, limit);
}
