import { expect, test } from 'vitest';
import { dryRunOf } from '../../../shared/usecases/dry-run.ts';
import { pauseByHand, voidPauseByHand } from '../../../shared/usecases/overrides.ts';
import { listPauses } from '../../../shared/usecases/records/records.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';

const operator = { key: { id: 'key' }, note: 'Why' };

onBothTables('a dry run', (storage) => {
  test('reads its own writes among the stored items, page by page, and stores nothing', async () => {
    const fillwatch = await startFillwatch({ storage });
    await fillwatch.solver();
    const pause = (context, id) =>
      pauseByHand(context, { solverId: 'acme', chain: `eip155:${id}`, seconds: 60 }, operator);
    async function statesIn(context, cursor?) {
      const page = await listPauses(context, 'acme', { limit: 1, cursor });
      const states = page.data.map(({ chain, state }) => `${chain.slice(7)} ${state}`);
      return page.cursor ? [...states, ...(await statesIn(context, page.cursor))] : states;
    }
    const [{ id }] = [
      await pause(fillwatch.context, 2),
      await pause(fillwatch.context, 4),
      await pause(fillwatch.context, 6),
    ];

    const dryRun = dryRunOf(fillwatch.context);
    for (const chain of [1, 5, 7]) await pause(dryRun, chain);
    await voidPauseByHand(dryRun, { solverId: 'acme', pauseId: id }, operator);
    expect((await statesIn(dryRun)).join()).toBe('7 running,6 running,5 running,4 running,2 voided,1 running');
    expect((await statesIn(fillwatch.context)).join()).toBe('6 running,4 running,2 running');
  });
});
