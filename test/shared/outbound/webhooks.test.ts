import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebhookGuard } from '../../../shared/outbound/webhook-guard.ts';
import { httpWebhooks } from '../../../shared/outbound/webhooks.ts';
import { startReceiver } from '../../support/receiver.ts';

const resolvingTo =
  (...addresses) =>
  async () =>
    addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
const secret = `whsec_${Buffer.alloc(32).toString('base64')}`;

// The guard is asked directly, with a made-up resolver. Nothing connects to any of these addresses.
describe('the guard', () => {
  const lookup = (allowLoopback, ...addresses) =>
    promisify(new WebhookGuard(resolvingTo(...addresses), allowLoopback).lookup)('hook.example', { all: true });
  const objection = (url, allowLoopback = false) => new WebhookGuard(resolvingTo(), allowLoopback).objectionTo(url);
  const PUBLIC = ['93.184.215.14', '2606:2800:21f:cb07:6820:80da:af6b:8b2c'];

  test.each([
    '10.0.0.1',
    '172.16.0.1',
    '192.168.1.1',
    '169.254.169.254',
    '100.64.0.1',
    '0.0.0.0',
    '224.0.0.1',
    '198.18.0.1',
    '255.255.255.255',
    '::',
    'fe80::1',
    'fd00:ec2::254',
    'fec0::1',
    '::ffff:10.0.0.1',
    '::a00:1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
  ])('refuses %s, resolved or spelled out, even on the local server', async (address) => {
    await expect(lookup(true, PUBLIC[0], address)).rejects.toThrow('public addresses only');
    expect(objection(`https://${address.includes(':') ? `[${address}]` : address}/`, true)).toBe(
      'must be a public address',
    );
  });

  test.each(['127.0.0.1', '127.9.9.9', '[::1]', '[::ffff:127.0.0.1]', '2130706433', '0x7f.1', 'localhost'])(
    'lets only the local server call %s',
    (host) => {
      expect([objection(`https://${host}/`), objection(`http://${host}/`, true)]).toEqual([
        'must be a public address',
        undefined,
      ]);
    },
  );

  test('hands the socket the public addresses that it judged', async () => {
    expect((await lookup(false, ...PUBLIC)).map(({ address }) => address)).toEqual(PUBLIC);
  });

  test('wants HTTPS and no password', () => {
    expect(objection('http://hook.example/', true)).toContain('https://');
    expect(objection('https://user:pass@hook.example/')).toContain('password');
    expect(objection('https://hook.example:8443/a?b')).toBeUndefined();
  });
});

describe('the sender', () => {
  test('judges a name when it connects', async () => {
    const { port } = await startReceiver();
    const post = httpWebhooks({ resolve: resolvingTo('127.0.0.1') }).post(
      { url: `https://hook.example:${port}/`, secret },
      'id',
      '{}',
    );
    await expect(post).rejects.toThrow('public addresses only');
  });

  test('follows no redirect', async () => {
    const target = await startReceiver();
    const { url } = await startReceiver((response) => response.writeHead(307, { location: target.url }).end());
    expect(await httpWebhooks({ allowLoopback: true }).post({ url, secret }, 'id', '{}')).toBe(307);
    expect(target.received).toEqual([]);
  });

  test.each([
    [429, {}, 0],
    [503, { 'retry-after': '120' }, 120_000],
    [502, { 'retry-after': 'soon' }, 0],
    [503, { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }, expect.closeTo(Date.UTC(2100, 0) - Date.now(), -7)],
  ])('takes %i with %o as a request for a rest', async (status, headers, wait) => {
    const { url } = await startReceiver((response) => response.writeHead(status, headers).end());
    const post = httpWebhooks({ allowLoopback: true }).post({ url, secret }, 'id', '{}');
    await expect(post).rejects.toMatchObject({ message: `HTTP ${status}`, wait });
  });

  test("stays with a host's first address for longer than Node's 250 ms", async () => {
    const { port } = await startReceiver();
    const attempts = [];
    // The process stands still while it connects, as if the receiver were far away.
    const delay = ({ socket }) =>
      socket.on('connectionAttempt', (address) => {
        attempts.push(address);
        setImmediate(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400));
      });
    subscribe('net.client.socket', delay);
    onTestFinished(() => unsubscribe('net.client.socket', delay));
    const webhooks = httpWebhooks({ allowLoopback: true, resolve: resolvingTo('127.0.0.1', '::ffff:127.0.0.1') });
    const status = await webhooks.post({ url: `http://localhost:${port}/`, secret }, 'id', '{}');
    expect([status, attempts]).toEqual([200, ['127.0.0.1']]);
  });

  test('gives up on a receiver that never answers', async () => {
    const { url } = await startReceiver(() => {});
    await expect(httpWebhooks({ allowLoopback: true, timeout: 50 }).post({ url, secret }, 'id', '{}')).rejects.toThrow(
      'no answer in time',
    );
  });
});
