import { expect, it, onTestFinished, vi } from 'vitest';
import { Score } from '../../../cli/backtest/score.ts';
import { DAY, HOUR, repeat } from '../../support/events.ts';
import { START, startFillwatch } from '../../support/fillwatch.ts';
import { operatorOf, scratch } from '../command.ts';
import { playDay } from './day.ts';
import { replayed } from './replayed.ts';

const SEEDS = repeat(Number(process.env.HISTORY_SEEDS ?? 1), (i) => i + 1);

async function ordersOf(service) {
  const pages = await Promise.all([...'abc'].map((id) => service.venue('GET', `/solvers/${id}/orders?limit=200`)));
  return pages.flatMap(({ data }) => data);
}

const segmentsOf = (orders) => Object.fromEntries(orders.map(({ orderId, opening }) => [orderId, opening.segment]));

/** An exclusion's reason may become `excused`. */
const outcomesOf = (orders) =>
  Object.fromEntries(
    orders.map(({ orderId, outcome, reason }) => [orderId, outcome === 'excluded' ? outcome : `${outcome} ${reason}`]),
  );

async function backtested(file) {
  const ended = vi.spyOn(Score.prototype, 'ended').mockClear();
  onTestFinished(() => ended.mockRestore());
  await replayed(file, { until: START + DAY });
  return ended.mock.calls.map(([{ orderId, verdict }]) => ({ orderId, ...verdict }));
}

async function imported(file) {
  const service = await startFillwatch();
  await service.wait(DAY);
  await operatorOf(service).ok('import', file);
  await service.wait(HOUR);
  return ordersOf(service);
}

it.each(SEEDS)(
  "a service, a backtest of its export and an import of it agree on every order's outcome: seed %i",
  async (seed) => {
    const live = await startFillwatch();
    await playDay(live, seed);
    const orders = await ordersOf(live);

    for (const format of ['jsonl', 'csv']) {
      const file = scratch(`history.${format}`);
      await operatorOf(live).ok('export', '--out', file);
      expect(outcomesOf(await backtested(file)), `backtest of ${format}`).toEqual(outcomesOf(orders));
      const copies = await imported(file);
      expect(outcomesOf(copies), `import of ${format}`).toEqual(outcomesOf(orders));
      expect(segmentsOf(copies)).toEqual(segmentsOf(orders));
    }

    // The day must have had something to disagree about.
    expect(
      orders.map(({ check, reason, excusedBy }) => (excusedBy ? `by ${excusedBy}` : `${check ?? ''} ${reason}`.trim())),
    ).toEqual(
      expect.arrayContaining([
        ...['on_time', 'filled_late', 'taken_by_other', 'filled_by_other', 'refunded', 'not_filled', 'by blackout'],
        ...['deposit withdrawn', 'recipient unfillable', 'visibility unsupported', 'contradiction contradicted'],
        expect.stringMatching(/^by (?!blackout)/),
      ]),
    );
  },
);
