import { expect, test } from 'vitest';
import { ARBITRUM, BASE, HOUR, MINUTE } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { startReceiver } from '../../support/receiver.ts';
import { listenAsVenue } from '../../support/venue-webhook.ts';

test('the venue hears of pauses and their voiding, in shadow mode too, with nothing that a solver typed', async () => {
  const fw = await startFillwatch();
  const heard = await listenAsVenue(fw);
  const [north, south] = [await fw.solver('north', { name: '@channel' }), await fw.solver('south')];
  await fw.report(north.filled(30, BASE), north.missed(3));
  await fw.wait(MINUTE);
  await fw.admin('PUT', '/shadow', { enabled: true, note: 'Watching' });
  const missed = south.missed(3);
  await fw.report(south.filled(30, BASE), missed, south.fill(missed[0]));
  await fw.wait(2 * HOUR);
  expect(heard()).toMatchObject([
    { type: 'paused', data: { solverId: 'north', chain: ARBITRUM, enforced: true } },
    { type: 'paused', data: { solverId: 'south', enforced: false }, text: expect.stringContaining('not enforced') },
    { type: 'voided', data: { solverId: 'south', enforced: false } },
  ]);
  expect(JSON.stringify(heard())).not.toContain('@channel');
  expect((await fw.admin('GET', '/pauses')).data).toMatchObject([{ solverId: 'south' }, { solverId: 'north' }]);
});

test("its webhook is tested, listed and removed like a solver's, and audited without its URL's path", async () => {
  const fw = await startFillwatch();
  const heard = await listenAsVenue(fw);
  expect(await fw.admin('POST', '/webhook/test')).toMatchObject({ delivered: true, id: heard('test')[0].id });
  expect((await fw.admin('GET', '/webhook/deliveries')).data).toMatchObject([{ type: 'test', state: 'delivered' }]);
  await fw.admin('DELETE', '/webhook?note=Moving');
  const { data } = await fw.admin('GET', '/audit');
  expect(data).toMatchObject([{ action: 'webhook.remove', note: 'Moving' }, { action: 'webhook.set' }]);
  expect(JSON.stringify(data)).not.toMatch(/whsec_|\/hook/);
  expect([await fw.admin('GET', '/webhook'), (await fw.venue('GET', '/solvers')).data]).toEqual([{ url: null }, []]);
  expect((await fw.call(fw.keys.venue, 'GET', '/api/v1/admin/webhook')).status).toBe(403);
});

test('a failure is told in plain words', async () => {
  const fw = await startFillwatch();
  const { url } = await startReceiver((response) => response.destroy());
  const resultAt = async (to) => {
    await fw.admin('PUT', '/webhook', { url: to });
    return (await fw.admin('POST', '/webhook/test')).result;
  };
  expect(await resultAt(url)).toBe('it closed the connection without an answer');
  expect(await resultAt(url.replace('http:', 'https:'))).toContain('check that this port serves HTTPS');
});

test('each chain is told once as behind and once as caught up, though another stays behind', async () => {
  const fw = await startFillwatch();
  const heard = await listenAsVenue(fw);
  const told = () => heard().map(({ type, data }) => `${data.chain} ${type}`);
  const indexed = (chain, lag = 0) => fw.report({ type: 'chain.indexed', chain, at: fw.now() - lag });
  await indexed(ARBITRUM, 20 * MINUTE);
  await indexed(BASE);
  await fw.wait(10 * MINUTE);
  expect(told()).toEqual([`${ARBITRUM} chain_behind`]);
  await fw.wait(MINUTE);
  expect(told().slice(1)).toEqual([`${BASE} chain_behind`]);

  // A lag that hovers at the limit is no news.
  for (const lag of [8.5, 9.4, 8.5]) {
    await indexed(BASE, lag * MINUTE);
    await fw.wait(MINUTE);
  }
  expect(told()).toHaveLength(2);
  await indexed(BASE);
  await fw.admin('DELETE', `/chains/${ARBITRUM}`);
  await fw.wait(5 * MINUTE);
  expect(told().slice(2)).toEqual([`${ARBITRUM} chain_caught_up`, `${BASE} chain_caught_up`]);
});
