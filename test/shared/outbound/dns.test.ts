import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { dnsResolver } from '../../../shared/outbound/dns.ts';

const [A, AAAA] = [1, 28];
const NO_SUCH_NAME = 3;
const RECORDS = {
  both: { [A]: [127, 0, 0, 1], [AAAA]: [...Array(15).fill(0), 1] },
  older: { [A]: [127, 0, 0, 2] },
};

/** A name server on loopback, which goes by a name's first label. It holds back its answers for `hung…`. */
async function startNameServer() {
  const socket = createSocket('udp4');
  const held = [];
  socket.on('message', (query, { port, address }) => {
    const end = query.indexOf(0, 12) + 5;
    const [label, type] = [query.toString('latin1', 13, 13 + query[12]), query.readUInt16BE(end - 4)];
    const data = RECORDS[label]?.[type];
    const header = [
      query[0],
      query[1],
      0x81,
      0x80 | (RECORDS[label] ? 0 : NO_SUCH_NAME),
      0,
      1,
      0,
      data ? 1 : 0,
      0,
      0,
      0,
      0,
    ];
    const record = data ? [0xc0, 12, 0, type, 0, 1, 0, 0, 0, 60, 0, data.length, ...data] : [];
    const answer = () => socket.send(Buffer.from([...header, ...query.subarray(12, end), ...record]), port, address);
    if (label.startsWith('hung')) held.push({ label, answer });
    else answer();
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => socket.close());
  return { held, resolve: dnsResolver([`127.0.0.1:${socket.address().port}`]) };
}

test('gives the addresses of either family, IPv4 first, or says that there are none', async () => {
  const { resolve } = await startNameServer();
  expect([await resolve('both.test'), await resolve('older.test')]).toEqual([
    [
      { address: '127.0.0.1', family: 4 },
      { address: '::1', family: 6 },
    ],
    [{ address: '127.0.0.2', family: 4 }],
  ]);
  await expect(resolve('absent.test')).rejects.toThrow('not found in DNS');
});

test("hosts whose DNS hangs hold up neither other hosts nor Node's own lookups", async () => {
  const { resolve, held } = await startNameServer();
  const ended = vi.fn();
  const hanging = Array.from({ length: 8 }, (_, i) => resolve(`hung${i}.test`).catch(ended));
  await vi.waitFor(() => expect(new Set(held.map(({ label }) => label)).size).toBe(8), { timeout: 60_000 });
  const [addresses] = await Promise.all([resolve('both.test'), lookup('localhost')]);
  expect([addresses.length, ended.mock.calls]).toEqual([2, []]);

  for (const { answer } of held) answer();
  await Promise.all(hanging);
});
