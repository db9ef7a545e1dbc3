import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { SolverClient } from '../../../../shared/client/solver.ts';
import { ReceiverBusy } from '../../../../shared/outbound/ports.ts';
import { VENUE } from '../../../../shared/store/kinds/notices.ts';
import { QUEUES } from '../../../../shared/store/queues.ts';
import { transact } from '../../../../shared/store/transact.ts';
import { listDeliveries, readWebhook, setWebhook, testWebhook } from '../../../../shared/usecases/accounts/webhooks.ts';
import { tellVenue } from '../../../../shared/usecases/ledger/notices.ts';
import { deliverNotices } from '../../../../shared/usecases/sweep/notices.ts';
import { contextOn } from '../../../support/context.ts';
import { DAY, HOUR, MINUTE } from '../../../support/events.ts';
import { startFillwatch } from '../../../support/fillwatch.ts';
import { startReceiver } from '../../../support/receiver.ts';
import { memoryStorage } from '../../../support/tables.ts';

test('a refusal suggests the format "text", which sends the signed sentence alone', async () => {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  const { url, received } = await startReceiver((response) =>
    response.writeHead('type' in JSON.parse(received.at(-1).body) ? 400 : 200).end(),
  );
  const client = new SolverClient({ url: fw.url, key: acme.key });
  await client.setWebhook(url);
  await fw.report(acme.missed(2));
  await fw.wait(MINUTE);
  const advice = `HTTP 400; if this is a chat tool, set the webhook's format to "text"`;
  expect([await client.testWebhook(), await client.webhook()]).toMatchObject([
    { result: advice },
    { format: 'full', state: 'failing', lastResult: advice },
  ]);

  const { secret } = await client.setWebhook(url, { format: 'text' });
  expect(await client.webhook()).toEqual({ url, format: 'text', state: 'untried' });
  await fw.wait(MINUTE);
  const { body, headers } = received.at(-1);
  expect(new Webhook(secret).verify(body, headers)).toEqual({ text: expect.stringContaining('One more miss') });
  const mistyped = await fw.call(acme.key, 'PUT', '/api/v1/solver/webhook', { url, format: 'slack' });
  expect(mistyped.body.message).toBe('format: must be "full" or "text"');
});

/** The venue has `count` notices due. `answer` stands in for its receiver, and gets the number of the post. */
async function venueWith(count, answer) {
  const { context, wait } = contextOn((await memoryStorage()).table);
  const posts = [];
  context.webhooks.post = async (_, id) => answer(posts.push({ id, at: context.clock.now() }), posts);
  await setWebhook(context, VENUE, 'https://chat.example.com/hook', { format: 'text' });
  for (let i = 0; i < count; i++) {
    await transact(context, (tx) => tellVenue(context, tx, { type: 'signed_up', solverId: `solver-${i}` }));
  }
  const deliveries = async () => (await listDeliveries(context, VENUE, { limit: 200 })).data.toReversed();
  const states = async () => new Set((await deliveries()).map(({ state }) => state));
  return { context, wait, posts, deliveries, states };
}

const refuse = (error) => Promise.reject(error);
/** Takes `most` posts at any one instant. */
const limitedTo = (most, wait) => (_, posts) =>
  posts.filter(({ at }) => at === posts.at(-1).at).length > most ? refuse(new ReceiverBusy(429, wait)) : 200;

test.for([
  ['https://discord.com/api/webhooks/1/a', 'text', /^HTTP 400; Discord needs \/slack/],
  ['https://discord.com/api/webhooks/1/a/slack?thread_id=2', 'full', /format to "text"$/],
  ['https://chat.example.com/hook', 'text', /^HTTP 400$/],
])('the advice for %s in the format %s', async ([url, format, advice]) => {
  const { context } = await venueWith(0, () => 400);
  await setWebhook(context, VENUE, url, { format });
  expect((await testWebhook(context, VENUE)).result).toMatch(advice);
});

test('a receiver that limits the rate gets as many as it takes each minute, and only a post is an attempt', async () => {
  const { context, wait, posts, deliveries, states } = await venueWith(40, limitedTo(5, 1000));
  await wait(7 * MINUTE);
  expect((await deliveries()).slice(-5).map(({ attempts }) => attempts)).toEqual([1, 0, 0, 0, 0]);
  await wait(MINUTE);
  const attempts = (await deliveries()).reduce((total, { attempts }) => total + attempts, 0);
  expect([await states(), attempts, (await readWebhook(context, VENUE)).state]).toEqual([
    new Set(['delivered']),
    posts.length,
    'working',
  ]);
});

test('it gets them all, even if that takes over a day', async () => {
  const { wait, states } = await venueWith(6, limitedTo(1, 8 * HOUR * 1000));
  await wait(2 * DAY);
  expect(await states()).toEqual(new Set(['delivered']));
});

test('a short Retry-After is waited out within the sweep, up to its deadline', async () => {
  const { context, deliveries } = await venueWith(30, limitedTo(1, 1000));
  const { clock } = context;
  context.clock.at += MINUTE * 1000;
  Object.assign(clock, { elapsed: () => clock.at, sleep: async (ms) => (clock.at += ms) });
  const deadline = clock.at + 20_000;
  await deliverNotices(context, { queue: QUEUES.notices, by: clock.at }, deadline);
  expect((await deliveries()).filter(({ state }) => state === 'delivered')).toHaveLength(20);
  expect(clock.at).toBeLessThan(deadline);
});

test('a notice that its receiver always chokes on does not hold up those behind it', async () => {
  const { wait, deliveries } = await venueWith(3, (_, posts) =>
    posts.at(-1).id === posts[0].id ? refuse(new ReceiverBusy(502, 0)) : 200,
  );
  await wait(5 * MINUTE);
  expect((await deliveries()).map(({ state }) => state)).toEqual(['pending', 'delivered', 'delivered']);
});

test('the notices for a silent receiver are given up on after a day, without a post each minute', async () => {
  const { wait, posts, deliveries, states } = await venueWith(8, () => refuse(new Error('no answer in time')));
  await wait(DAY + HOUR);
  expect(await states()).toEqual(new Set(['abandoned']));
  expect((await deliveries()).map(({ result }) => result)).toEqual(Array(8).fill(expect.stringContaining('no answer')));
  expect(posts.length).toBeLessThan(8 * 30);
});
