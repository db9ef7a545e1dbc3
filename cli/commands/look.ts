import { chainName } from '../../shared/contract/chain-names.ts';
import type { SwapAnswer } from '../../shared/contract/maker-answers.ts';
import type { OrderAnswer } from '../../shared/contract/order-answers.ts';
import type { PauseAnswer } from '../../shared/contract/pause-answers.ts';
import type { ReliabilityAnswer, SolverSummary } from '../../shared/contract/reliability-answers.ts';
import { orderLines, swapLines } from '../remote/explain.ts';
import { connect, firstItems, type Listing, path, type Remote, refusedWith } from '../remote/service.ts';
import { pauseTable, solverTable, statusLines } from '../remote/standing.ts';
import { show } from '../terminal/output.ts';
import { table, when } from '../terminal/tables.ts';

interface Filters extends Listing {
  outcome?: string;
  reason?: string;
  chain?: string;
  segment?: string;
  from?: string;
  to?: string;
}

/** Reads about the solver that is named, with a venue's key, or else about the solver whose key it is. */
function askAbout(solverId: string | undefined, options: Remote) {
  const [connection, root] =
    solverId === undefined
      ? [connect(options, 'solver', "Or name a solver, with a venue's or an operator's key."), '/api/v1/solver']
      : [connect(options, 'venue', "With a solver's own key, name no solver."), path`/api/v1/solvers/${solverId}`];
  return <Answer>(route: string, query = {}) => connection.call<Answer>('GET', root + route, { query });
}

function listAbout<Item>(solverId: string | undefined, route: string, options: Filters): Promise<Item[]> {
  const { outcome, reason, chain, segment, from, to } = options;
  const read = askAbout(solverId, options);
  return firstItems<Item>(options, (page) => read(route, { ...page, outcome, reason, chain, segment, from, to }));
}

/** A key does not show its role, so a solver's is known by the venue's route refusing it. */
async function readAsAnyone<Answer>(route: string, options: Remote): Promise<Answer> {
  const connection = connect(options, 'anyone');
  try {
    return await connection.call<Answer>('GET', `/api/v1${route}`);
  } catch (error) {
    if (!refusedWith(error, 403)) throw error;
    return connection.call<Answer>('GET', `/api/v1/solver${route}`);
  }
}

export async function solvers(options: Listing): Promise<void> {
  const connection = connect(options, 'venue');
  const all = await firstItems<SolverSummary>(options, (query) => connection.call('GET', '/api/v1/solvers', { query }));
  show(options, all, solverTable);
}

export async function status(solverId: string | undefined, options: Remote): Promise<void> {
  show(options, await askAbout(solverId, options)<ReliabilityAnswer>('/reliability'), statusLines);
}

export async function pauses(solverId: string | undefined, options: Listing): Promise<void> {
  show(options, await listAbout<PauseAnswer>(solverId, '/reliability/pauses', options), pauseTable);
}

export async function orders(solverId: string | undefined, options: Filters): Promise<void> {
  show(options, await listAbout<OrderAnswer>(solverId, '/orders', options), (rows) =>
    table(rows, {
      Order: (row) => row.orderId,
      Opened: (row) => when(row.openedAt),
      To: (row) => row.chains.map(chainName).join(', '),
      Outcome: (row) => row.outcome,
      Reason: (row) => row.reason + (row.waitsFor ? `, for the ${row.waitsFor}` : ''),
    }),
  );
}

export async function swaps(solverId: string | undefined, options: Filters): Promise<void> {
  show(options, await listAbout<SwapAnswer>(solverId, '/swaps', options), (rows) =>
    table(rows, {
      Swap: (row) => row.swapId,
      Offered: (row) => when(row.offeredAt),
      Outcome: (row) => row.outcome,
      Reason: (row) => row.reason,
    }),
  );
}

export async function order(orderId: string, options: Remote): Promise<void> {
  show(options, await readAsAnyone<OrderAnswer>(path`/orders/${orderId}`, options), orderLines);
}

export async function swap(swapId: string, options: Remote): Promise<void> {
  show(options, await readAsAnyone<SwapAnswer>(path`/swaps/${swapId}`, options), swapLines);
}
