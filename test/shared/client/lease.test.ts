import { expect, test, vi } from 'vitest';
import { startFillwatch } from '../../support/fillwatch.ts';
import { answer, down, startProxy, venueOf } from './support.ts';

async function start(options = {}) {
  const fillwatch = await startFillwatch();
  const proxy = await startProxy(fillwatch);
  const venue = venueOf(fillwatch, { url: proxy.url, ...options });
  await venue.gate.start();
  return { fillwatch, proxy, venue, acme: await fillwatch.solver() };
}
const becomes = (maker, status) =>
  vi.waitFor(async () => expect((await maker.maker()).status).toBe(status), { timeout: 60_000 });

test('keeps a stream live beyond its lease, until it is ended', async () => {
  const { fillwatch, venue, acme } = await start();
  const lease = venue.lease({ solverId: 'acme', leaseSeconds: 1 });
  expect(venue.gate.maker('acme').status).toBe('prod');
  expect(await lease.connected).toEqual({ status: 'recorded' });
  await fillwatch.wait(60);
  await becomes(acme, 'prod');
  expect(await lease.end()).toEqual({ status: 'recorded' });
  expect(await lease.end()).toEqual({ status: 'recorded' });
  expect([(await acme.maker()).status, venue.gate.maker('acme').status]).toEqual(['offline', 'offline']);
});

test('a lease that cannot be refreshed does not bench the maker in the process that holds it', async () => {
  const { fillwatch, proxy, venue, acme } = await start();
  await venue.lease({ solverId: 'acme', leaseSeconds: 1 }).connected;
  proxy.fault = (request, response) => request.method === 'POST' && down(request, response);
  await vi.waitFor(() => expect(proxy.requests.length).toBeGreaterThan(5), { timeout: 60_000 });
  await fillwatch.wait(60);
  await venue.gate.refresh();
  expect([(await acme.maker()).status, venue.gate.maker('acme').status]).toEqual(['offline', 'prod']);
  expect(venue.reporter.buffered).toBe(1);
  proxy.fault = undefined;
  await becomes(acme, 'prod');
});

test('a dropped connect is sent again with its first date, and so clears no tampering', async () => {
  const { fillwatch, proxy, venue, acme } = await start({ giveUpAfterMs: 0 });
  proxy.fault = (_, response) => answer(response, 403, { message: 'No' });
  expect((await venue.lease({ solverId: 'acme', leaseSeconds: 1 }).connected).status).toBe('dropped');
  await fillwatch.wait(5);
  const offer = acme.offer();
  await fillwatch.report(offer, acme.answer(offer, 'submitted', 0, { tampered: true }));
  await fillwatch.wait(5);
  proxy.fault = undefined;
  const tampered = 'Market maker is not available (status: offline)';
  await vi.waitFor(async () => expect((await acme.maker()).statusMessage).toBe(tampered), { timeout: 60_000 });
  await venue.gate.refresh();
  expect(venue.gate.maker('acme').statusMessage).toBe(tampered);
});

test('a maker is live while any of its leases is, and close ends them all', async () => {
  const { venue, acme } = await start();
  const first = venue.lease({ solverId: 'acme' });
  venue.lease({ solverId: 'acme' });
  await first.end();
  await first.end();
  expect([(await acme.maker()).status, venue.gate.maker('acme').status]).toEqual(['prod', 'prod']);
  await venue.close();
  expect((await acme.maker()).status).toBe('offline');
});

test('malformed options are refused at once', async () => {
  const { venue } = await start();
  expect(() => venue.lease({ solverId: 'no spaces' })).toThrow('solverId: must be');
  for (const leaseSeconds of [0, Number.NaN, Number.POSITIVE_INFINITY]) {
    expect(() => venue.lease({ solverId: 'acme', leaseSeconds })).toThrow('leaseSeconds: must be');
  }
  expect(venue.gate.maker('acme').status).toBe('offline');
});
