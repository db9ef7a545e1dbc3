import { describe, expect, test } from 'vitest';
import { goLive } from '../../infra/rehearsal/users.ts';
import { synthesise } from '../../infra/synthesis.ts';
import { jsonError } from '../../shared/aws/stand-ins.ts';
import { ARBITRUM, DAY, MINUTE } from '../../support/events.ts';
import { dynamodb } from '../../support/tables.ts';

const stack = synthesise();

describe.skipIf(!dynamodb)('behind the gateway', () => {
  test('ids and queries mean what they would locally', async () => {
    const live = await goLive(stack);
    const acme = await live.solver('acme');
    const ids = ['a/b', 'a b ', '100%', '#1', 'a\\b', 'a+b&c=d', 'заказ:7', '%41', 'A'];
    await live.report(ids.map((orderId) => acme.open(ARBITRUM, { orderId })));
    for (const id of ids) expect((await live.venue('GET', `/orders/${encodeURIComponent(id)}`)).orderId).toBe(id);

    const awkward = ['a?b', '..', 'a/../b', '%2e'];
    await live.report(awkward.map((orderId) => acme.open(ARBITRUM, { orderId })));
    for (const id of awkward)
      expect((await live.venue('GET', `/orders/-?${new URLSearchParams({ id })}`)).orderId).toBe(id);

    const query = new URLSearchParams({ chain: ARBITRUM, from: '2020-01-01T00:00:00+02:00', limit: 5 });
    expect((await live.venue('GET', `/solvers/acme/orders?${query}`)).data).toHaveLength(5);
  });

  test('a body is read as text or base64, limited by its bytes, and ignored on a GET', async () => {
    const live = await goLive(stack);
    const send = (method, path, type, body) =>
      live.request(method, path, { headers: { 'x-api-key': live.keys.venue, 'content-type': type }, body });
    const selection = JSON.stringify({ destinationChains: [1], quotes: [{ quoteId: 'é', solverId: 'a', amount: 1 }] });
    const ofBytes = (bytes) => selection + ' '.repeat(bytes - Buffer.byteLength(selection));

    for (const type of ['application/json', 'application/x-www-form-urlencoded']) {
      const full = await send('POST', '/api/v1/select', type, ofBytes(2 ** 20));
      expect(JSON.parse(full.text)).toMatchObject({ winner: 'é' });
      const over = await send('POST', '/api/v1/select', type, ofBytes(2 ** 20 + 1));
      expect(JSON.parse(over.text)).toMatchObject({ statusCode: 413, message: 'body: must be at most 1 MB' });
    }
    expect((await send('GET', '/api/v1/restrictions', 'application/json', '{}')).statusCode).toBe(200);
  });

  test('an ETag gives 304, and a fault is logged under the request id that the caller gets', async () => {
    const live = await goLive(stack);
    const poll = (headers) =>
      live.request('GET', '/api/v1/restrictions', { headers: { 'x-api-key': live.keys.venue, ...headers } });
    expect(await poll({ 'if-none-match': (await poll()).headers.etag })).toMatchObject({ statusCode: 304, text: '' });

    live.faults.dynamodb = () => jsonError(400, 'ResourceNotFoundException', 'No such table');
    const { statusCode, headers, text } = await poll();
    expect([statusCode, text]).toEqual([500, expect.not.stringContaining('No such table')]);
    expect(live.logs.filter(({ level }) => level === 'ERROR')).toMatchObject([
      { requestId: headers['x-request-id'], error: { message: 'No such table' } },
    ]);
  });
});

describe.skipIf(!dynamodb)('in the background', () => {
  test('a timer that fails is counted and becomes a dead letter, and the sweep ends its pause', async () => {
    const live = await goLive(stack);
    const { id: pauseId } = await (await live.solver('acme')).pause(10 * MINUTE);
    await live.wait(MINUTE);
    live.faults.dynamodb = ({ headers }) =>
      headers.authorization.includes('timerFunction') ? jsonError(500, 'InternalServerError') : undefined;
    await live.wait(9 * MINUTE);
    expect(live.deadLetters).toMatchObject([{ from: 'timer', event: { solverId: 'acme', pauseId } }]);
    expect(live.logs).toContainEqual(expect.objectContaining({ from: 'timer', TimerFailures: 1 }));
    expect((await live.venue('GET', '/restrictions')).solvers).toHaveLength(1);
    await live.wait(2 * MINUTE);
    expect((await live.venue('GET', '/restrictions')).solvers).toEqual([]);
  });

  test('a hard bounce or a complaint stops mail to its address, and nothing else does', async () => {
    const live = await goLive(stack);
    const reports = {
      gone: ['bounce', { bounceType: 'Permanent', bouncedRecipients: [{ emailAddress: 'forwarded@example.com' }] }],
      annoyed: ['complaint', { complaintFeedbackType: 'abuse' }],
      terse: ['complaint', { complaintFeedbackType: null }],
      full: ['bounce', { bounceType: 'Transient' }],
      rescued: ['complaint', { complaintFeedbackType: 'not-spam' }],
    };
    const solvers = [];
    for (const id of Object.keys(reports)) solvers.push(await live.solver(id));
    async function pauseAll() {
      for (const solver of solvers) await solver.pause(2 * DAY);
      await live.wait(MINUTE);
      await live.wait(3 * DAY);
      return live.mail.splice(0);
    }

    const first = await pauseAll();
    for (const email of first) await live.feedback(email, ...reports[email.to.split('@')[0]]);
    await live.publish(first[0], 'bounce', 'Successfully validated SNS topic for Amazon SES event publishing.');
    expect([first.length, live.deadLetters]).toEqual([5, []]);
    expect((await pauseAll()).map(({ to }) => to).toSorted()).toEqual(['full@example.com', 'rescued@example.com']);

    await live.publish(first[0], 'bounce', '{"eventType": "Bounce"}');
    expect(live.deadLetters).toMatchObject([{ from: 'feedback', error: 'mail: is required' }]);
  });
});
