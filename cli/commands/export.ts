import { everyItem } from '../../shared/client/queries.ts';
import type { OrderAnswer, SolverSummary, SwapAnswer } from '../../shared/contract/answers.ts';
import type { List } from '../../shared/contract/lists.ts';
import { counted } from '../../shared/views/words.ts';
import { eventsOfOrder, eventsOfSwap, type Rebuilt } from '../history/rebuild.ts';
import { connect, path, type Remote } from '../remote/service.ts';
import { remark, writeLines } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';

interface ExportOptions extends Remote {
  solver?: string;
  from?: string;
  to?: string;
  out?: string;
}

/** Nothing is written until everything is read, so a failure leaves no file that looks complete. */
export async function exportEvents(options: ExportOptions): Promise<void> {
  const { solver, from, to } = options;
  const connection = connect(options, 'venue');
  const every = <Item>(route: string, query = {}) =>
    everyItem((page) => connection.call<List<Item>>('GET', `/api/v1${route}`, { query: { ...page, ...query } }));

  const solverIds = solver === undefined ? [] : [solver];
  if (solver === undefined) for await (const { solverId } of every<SolverSummary>('/solvers')) solverIds.push(solverId);

  const lines: { at: number; text: string }[] = [];
  const counts = { orders: 0, swaps: 0 };
  await withProgress(async (progress) => {
    const keep = (events: Rebuilt[]) => {
      for (const event of events.reverse()) {
        lines.push({ at: Date.parse(event.at), text: JSON.stringify(event, (_, value) => value ?? undefined) });
      }
      progress.at('Exporting events', lines.length);
    };
    for (const solverId of solverIds) {
      for await (const order of every<OrderAnswer>(path`/solvers/${solverId}/orders`, { from, to })) {
        counts.orders++;
        keep(eventsOfOrder(order));
      }
      for await (const swap of every<SwapAnswer>(path`/solvers/${solverId}/swaps`, { from, to })) {
        counts.swaps++;
        keep(eventsOfSwap(swap));
      }
    }
  });
  // Lists come newest first. Turned round, orders of the same instant are in the order in which they were recorded.
  lines.reverse().sort((a, b) => a.at - b.at);
  await writeLines(
    lines.map(({ text }) => text),
    options.out,
  );
  remark(
    `Exported ${counted(lines.length, 'event')} of ${counted(counts.orders, 'order')} and ${counted(counts.swaps, 'swap')}.`,
  );
  remark("An export holds no pauses, streams, indexers' progress, transactions, or orders that are nobody's.");
}
