import { everyItem } from '../../shared/client/queries.ts';
import type { List } from '../../shared/contract/lists.ts';
import type { SwapAnswer } from '../../shared/contract/maker-answers.ts';
import type { OrderAnswer } from '../../shared/contract/order-answers.ts';
import { parse } from '../../shared/contract/parse.ts';
import type { SolverSummary } from '../../shared/contract/reliability-answers.ts';
import { time } from '../../shared/contract/time.ts';
import { Refusal } from '../../shared/errors.ts';
import type { Policy } from '../../shared/rules/policy.ts';
import { plural } from '../../shared/views/words.ts';
import { eventsOfOrder, eventsOfSwap, type Rebuilt } from '../history/rebuild.ts';
import { HEADER, rowOf } from '../history/rows.ts';
import { connect, itemsOf, path, type Remote } from '../remote/service.ts';
import { remark, writeLines } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';

interface ExportOptions extends Remote {
  solver?: string;
  from?: string;
  to?: string;
  out?: string;
  format?: 'jsonl' | 'csv';
}

/** Nothing is written until everything is read, so a failure leaves no file that looks complete. */
export async function exportEvents(options: ExportOptions): Promise<void> {
  const { solver, from, to } = options;
  const isTable = options.format ? options.format === 'csv' : /\.csv(\.gz)?$/i.test(options.out ?? '');
  const connection = connect(options, 'venue');
  const every = <Item>(route: string, query = {}) =>
    everyItem(async (page) => {
      const list = await connection.call<List<Item>>('GET', `/api/v1${route}`, { query: { ...page, ...query } });
      return { ...list, data: itemsOf(list) };
    });

  // A reversed span or a misspelt solver would replace the file with an empty one, and say that it had worked.
  if (from !== undefined && to !== undefined && parse(time, from, '--from') > parse(time, to, '--to')) {
    throw new Refusal(400, '--to: must not be before --from');
  }
  const solverIds: string[] = [];
  for await (const { solverId } of every<SolverSummary>('/solvers')) {
    if (solver === undefined || solver === solverId) solverIds.push(solverId);
  }
  if (solver !== undefined && solverIds.length === 0) throw new Refusal(404, `--solver: there is no solver ${solver}`);

  const lines: { at: number; text: string }[] = [];
  const counts = { orders: 0, swaps: 0 };
  await withProgress(async (progress) => {
    const keep = (events: Rebuilt[]) => {
      for (const event of events.reverse()) {
        lines.push({ at: Date.parse(event.at), text: JSON.stringify(event, (_, value) => value ?? undefined) });
      }
    };
    for (const solverId of solverIds) {
      const { limits } = await connection.call<{ limits: Policy }>(
        'GET',
        path`/api/v1/solvers/${solverId}/reliability`,
      );
      for await (const order of every<OrderAnswer>(path`/solvers/${solverId}/orders`, { from, to })) {
        progress.at('Exporting orders', ++counts.orders);
        if (isTable) lines.push({ at: Date.parse(order.openedAt), text: rowOf(order) });
        else keep(eventsOfOrder(order, limits));
      }
      if (isTable) continue;
      for await (const swap of every<SwapAnswer>(path`/solvers/${solverId}/swaps`, { from, to })) {
        progress.at('Exporting swaps', ++counts.swaps);
        keep(eventsOfSwap(swap));
      }
    }
  });
  // Lists come newest first. Turned round, orders of the same instant are in the order in which they were recorded.
  lines.reverse().sort((a, b) => a.at - b.at);
  const texts = lines.map(({ text }) => text);
  await writeLines(isTable ? [HEADER, ...texts] : texts, options.out);
  const orders = plural(counts.orders, 'order');
  remark(
    isTable
      ? `Exported ${orders}. A table holds no swaps, and one output of each order.`
      : `Exported ${plural(lines.length, 'event')} of ${orders} and ${plural(counts.swaps, 'swap')}.`,
  );
  remark(
    "An export holds no pauses, incidents, streams, indexers' progress, transactions, or orders that are nobody's.",
  );
  if (from !== undefined)
    remark('--from goes by the opening, so later corrections to orders that were opened before it are not here.');
}
