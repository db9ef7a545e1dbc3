import { expect, test } from 'vitest';
import { event } from '../../../../shared/contract/events.ts';
import { addAddress } from '../../../../shared/usecases/accounts/addresses.ts';
import { report } from '../../../../shared/usecases/report.ts';
import { BASE, HOUR, MINUTE, randomHex, repeat } from '../../../support/events.ts';
import { startFillwatch } from '../../../support/fillwatch.ts';
import { asVersion1, upgradeAgain } from './support.ts';

const SOLANA = 'solana:1151111081099710';
const EARLIER = 'solana:4sGjMW1sUnHzSxGspuhpqLDx6wiyjNtZ';
const padded = (address) => `0x${`41${address.slice(2)}`.padStart(64, '0')}`;

/** Stores events as a version did that took `kept` for something else than `read`. */
const reportAs = (fw, read, kept, ...events) =>
  report(
    fw.context,
    events.flat(9).map((input) => {
      const respell = (value) => {
        if (typeof value !== 'object' || value === null) return value === read ? kept : value;
        if (Array.isArray(value)) return value.map(respell);
        return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, respell(field)]));
      };
      return respell(event.parse(input));
    }),
  );

async function start() {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  await fw.report(acme.filled(45, BASE));
  async function earlier(...events) {
    await asVersion1(fw.context, () => reportAs(fw, SOLANA, EARLIER, events));
    await upgradeAgain(fw.context);
  }
  return { fw, acme, earlier };
}

test('a pause stored under another spelling binds, and goes on to its trial and doubling', async () => {
  const { fw, acme, earlier } = await start();
  await earlier(acme.missed(3, SOLANA));
  expect([await acme.skipped(SOLANA), await acme.skipped(EARLIER)]).toEqual(['paused', 'paused']);
  expect(await acme.chain(SOLANA)).toMatchObject({ status: 'paused', misses: 3, pause: { chain: SOLANA } });

  await fw.wait(HOUR);
  await fw.report(acme.missed(1, EARLIER));
  const { reason, startedAt, endsAt } = (await acme.chain(SOLANA)).pause;
  expect([reason, (Date.parse(endsAt) - Date.parse(startedAt)) / 1000]).toEqual(['trial_failed', 2 * HOUR]);
});

test('it binds as well if the chain was stored under both spellings', async () => {
  const { fw, acme, earlier } = await start();
  await fw.report(acme.filled(5, SOLANA));
  await earlier(acme.missed(3, SOLANA));
  expect([await acme.skipped(SOLANA), await acme.chain(SOLANA)]).toMatchObject([
    'paused',
    { status: 'paused', orders: 0 },
  ]);
});

test('orders stored under another spelling are repeated, released and excused under any', async () => {
  const { fw, acme, earlier } = await start();
  const indexed = () => ({ type: 'chain.indexed', chain: SOLANA, at: fw.now() });
  const [from, orders] = [fw.now(), repeat(3, () => acme.open(SOLANA))];
  await earlier(indexed(), orders);
  expect(await fw.report(orders[0])).toMatchObject([{ status: 'duplicate' }]);
  await fw.wait(20 * MINUTE);
  expect(await acme.skipped(SOLANA)).toBe(null);

  await fw.report(indexed());
  await fw.wait(MINUTE);
  expect(await acme.skipped(SOLANA)).toBe('paused');
  await fw.admin('POST', '/incidents', { chain: SOLANA, from, note: 'Halted' });
  await fw.wait(MINUTE);
  expect(await acme.skipped(SOLANA)).toBe(null);
});

test('an address stored with its padding owns its orders and fills, until it is unregistered', async () => {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  const [account, chain] = [randomHex(20), 'tron:728126428'];
  await addAddress(fw.context, acme.id, { account: padded(account), chain }, { key: { id: 'test' } });
  const exclusive = () => acme.open(chain, { exclusiveFor: account, exclusiveUntil: fw.now() + 60, quote: undefined });
  const [stored, fresh] = [exclusive(), exclusive()];
  await asVersion1(fw.context, () => reportAs(fw, account, padded(account), stored));
  await upgradeAgain(fw.context);
  const fills = [stored, fresh].map((order) => ({ ...acme.fill(order), filler: padded(account) }));
  expect(await fw.report(fresh, fills)).toMatchObject([{}, { reason: 'on_time' }, { reason: 'on_time' }]);

  const claim = () => fw.call(fw.keys.operator, 'POST', '/api/v1/admin/solvers/rival/addresses', { account, chain });
  expect((await claim()).status).toBe(403);
  await fw.ok(acme.key, 'POST', '/api/v1/solver/unregister', { account, chain });
  expect((await claim()).status).toBe(201);
});
