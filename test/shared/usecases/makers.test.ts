import { expect, test } from 'vitest';
import { accounts } from '../../../shared/store/kinds/accounts.ts';
import { tableFormats } from '../../../shared/store/kinds/format.ts';
import { storedRestrictions } from '../../../shared/store/kinds/restrictions.ts';
import { transact } from '../../../shared/store/transact.ts';
import { upgradeTable } from '../../../shared/usecases/upgrade/upgrade.ts';
import { DAY, HOUR } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';

onBothTables('makers among the restrictions', (storage) => {
  async function start() {
    const fw = await startFillwatch({ storage });
    const listed = async () => (await fw.venue('GET', '/restrictions')).solvers.map(({ solverId }) => solverId);
    /** Writes an item with no more than format 1 gave it. */
    const store = (kind, value) => transact(fw.context, (tx) => tx.put(kind, value));
    return { fw, listed, store };
  }

  test('a maker is skipped until 28 days after its last stream ended, and then forgotten until it returns', async () => {
    const { fw, listed } = await start();
    const makers = await Promise.all(['left', 'lapsed', 'stays'].map((id) => fw.solver(id)));
    const [left, lapsed, stays] = makers;
    const skipped = () => Promise.all(makers.map((maker) => maker.skipped()));
    await fw.report(left.stream('connected'), stays.stream('connected'));
    await fw.report(lapsed.stream('connected', 'main', { leaseSeconds: 5 * DAY }));
    await fw.wait(5 * DAY);
    await fw.report(left.stream('disconnected'));
    await fw.wait(28 * DAY - 1);
    expect(await skipped()).toEqual(['offline', 'offline', null]);
    await fw.wait(1);
    expect(await skipped()).toEqual([null, null, null]);
    await fw.wait(HOUR);
    expect([await listed(), (await left.maker()).status]).toEqual([['stays'], 'offline']);

    await fw.report(left.stream('connected', 'again'));
    expect((await left.maker()).status).toBe('prod');
    await fw.report(left.stream('disconnected', 'again'));
    expect(await left.skipped()).toBe('offline');
  });

  test('forgetting a maker leaves its pause', async () => {
    const { fw } = await start();
    const acme = await fw.solver();
    await fw.report(acme.stream('disconnected'));
    await fw.wait(28 * DAY - 1);
    await fw.admin('POST', '/solvers/acme/pauses', { seconds: DAY, note: 'Review' });
    await fw.wait(HOUR);
    const [restriction] = (await fw.venue('GET', '/restrictions')).solvers;
    expect([restriction.streams, await acme.skipped()]).toEqual([undefined, 'paused']);
  });

  test("format 1's makers are forgotten too: a lease by its end, a disconnect 28 days after the upgrade", async () => {
    const { fw, listed, store } = await start();
    for (const [solverId, liveUntil] of Object.entries({ lapsed: (fw.now() - 30 * DAY) * 1000, left: 0 })) {
      await store(storedRestrictions, {
        solverId,
        scopes: [],
        streams: { hadStream: true, liveUntil, tampered: false },
      });
    }
    await fw.wait(28 * DAY);
    expect([await listed(), await (await fw.solver('left')).skipped()]).toEqual([['left'], 'offline']);
    await fw.wait(HOUR);
    expect(await listed()).toEqual([]);
  });

  test("the upgrade brings format 1's overrides to clients, past a damaged account", async () => {
    const { fw, store } = await start();
    const overrides = { slow: { swapTimeoutSeconds: 30 }, other: { minSwaps: 5 }, damaged: { swapTimeoutSeconds: 1 } };
    for (const [solverId, breaker] of Object.entries(overrides)) {
      await store(accounts, { solverId, createdAt: 0, policy: { breaker } });
    }
    const [item] = (await fw.context.table.get([accounts.key({ solverId: 'damaged' })])).items;
    await fw.context.table.write([{ put: { ...item, data: { createdAt: 'never' } }, rev: item.rev }]);
    await store(tableFormats, { format: 1 });
    await upgradeTable(fw.context);
    expect((await fw.venue('GET', '/restrictions')).lastLook).toEqual({
      swapTimeoutSeconds: 10,
      makerSigner: 1,
      makers: [{ solverId: 'slow', swapTimeoutSeconds: 30, makerSigner: 1 }],
    });
  });
});
