import { expect, test } from 'vitest';
import { deploymentPolicy } from '../../../shared/contract/policy.ts';
import { BASE } from '../../support/events.ts';
import { startReceiver } from '../../support/receiver.ts';
import { HOME, startAsOperator } from './operator.ts';
import { startSignedIn } from './visitor.ts';

const POLICY = `${HOME}/policy`;
const note = 'Agreed on Monday';
const hiddenOn = ({ html }, name) =>
  new RegExp(`name="${name}" value="([^"]*)"`).exec(html)[1].replaceAll('&quot;', '"');

test('the policy page shows where each value comes from, asks with what differs, and puts a change back', async () => {
  const { fillwatch, visitor } = await startAsOperator({ policy: { trials: { slots: 4 } } });
  const layer = async () => (await fillwatch.admin('GET', '/policy')).policy;
  const first = await visitor.get(POLICY);
  expect(first.text).toMatch(
    /Length of a first pause pauses.baseSeconds [^.]+\. 3600 \(1 hour\) Default A whole number from 1 to .* trials.slots [^.]+\. 4 Deployment/,
  );

  const form = { seen: hiddenOn(first, 'seen'), note, 'pauses.missPercent': ' 5.5', 'breaker.enabled': 'TRUE' };
  const refused = await visitor.post(POLICY, 'change', { ...form, 'trials.slots': 'many' });
  expect([refused.status, hiddenOn(refused, 'trials.slots')]).toEqual([400, 'many']);
  expect((await visitor.post(POLICY, 'change', form)).text).toContain('pauses.missPercent from 12 to 5.5');
  expect(await layer()).toEqual({});
  expect((await visitor.confirm(POLICY, 'change', form)).text).toMatch(/pauses.missPercent [^.]+\. 5.5 Operator/);
  const general = { pauses: { missPercent: 5.5 }, breaker: { enabled: true } };
  expect(await layer()).toEqual(general);

  const stale = await visitor.confirm(POLICY, 'change', { ...form, 'pauses.missPercent': '9' });
  expect([stale.text, await layer()]).toEqual([expect.stringContaining('nothing was done'), general]);

  const base = await visitor.post(POLICY, 'open-chain', { chain: 'base' });
  const changed = await visitor.confirm(base.path, 'change', {
    seen: hiddenOn(base, 'seen'),
    note,
    'trials.slots': '1',
  });
  expect(changed.text).toMatch(/trials.slots [^.]+\. 1 Operator, this chain/);
  expect(await layer()).toEqual({ ...general, chains: { [BASE]: { trials: { slots: 1 } } } });
  await visitor.confirm(POLICY, 'put-back', {
    seen: hiddenOn(changed, 'seen'),
    policy: hiddenOn(changed, 'policy'),
    note,
  });
  expect(await layer()).toEqual(general);
});

test("the overview warns of an ignored layer, and of the venue's failing webhook", async () => {
  const { fillwatch, visitor } = await startAsOperator();
  await fillwatch.admin('PUT', '/policy', { policy: { pauses: { baseSeconds: 9000 } }, note });
  fillwatch.context.policy = deploymentPolicy({ pauses: { maxSeconds: 7200 } });
  const { url } = await startReceiver((response) => response.writeHead(404).end());
  const secretPage = await visitor.post(`${HOME}/webhook`, 'set-webhook', { url });
  expect(secretPage.text).toContain('whsec_');
  expect(secretPage.links).not.toContain('/console/settings');
  await visitor.post(`${HOME}/webhook`, 'test-webhook', { url });
  expect((await visitor.get(HOME)).text).toMatch(
    /Policy ignored .* 9000 must not exceed .* Webhook failing .* HTTP 404/,
  );
});

test('a test of an edited URL sends nothing and keeps the edit, and a failing webhook shows on the first page', async () => {
  const { visitor, textAt } = await startSignedIn();
  const { url, received } = await startReceiver((response) => response.writeHead(500).end());
  await visitor.post('/console/settings', 'set-webhook', { url });
  const edited = await visitor.post('/console/settings', 'test-webhook', { url: `${url}2` });
  expect([received, edited.text, edited.html]).toEqual([
    [],
    expect.stringContaining('Save it first'),
    expect.stringContaining(`value="${url}2"`),
  ]);
  expect(await textAt()).not.toContain('failing');
  await visitor.post('/console/settings', 'test-webhook', { url });
  expect(await textAt()).toMatch(/The webhook has been failing since .*HTTP 500/);
});

test('saving another format keeps the secret, and replacing the secret keeps the format', async () => {
  const { visitor, acme } = await startSignedIn();
  const { url } = await startReceiver();
  const post = (action, form) => visitor.post('/console/settings', action, form);
  await post('set-webhook', { url, format: 'full' });
  expect((await post('test-webhook', { url, format: 'text' })).text).toContain('Format is not the saved one');
  const saved = await post('set-webhook', { url, format: 'text' });
  expect([saved.text, saved.html]).toEqual([
    expect.stringContaining('same URL and secret as before. It is sent text alone.'),
    expect.stringContaining('value="text" selected'),
  ]);
  await post('test-webhook', { url, format: 'text' });
  expect(await acme.get('/webhook')).toMatchObject({ state: 'working' });
  await visitor.confirm('/console/settings', 'replace-secret');
  expect(await acme.get('/webhook')).toMatchObject({ format: 'text', state: 'untried' });
});

test.for(['remove-webhook', 'replace-secret', 'set-webhook'])(
  'a stale yes to %s spares a webhook set since',
  async (action) => {
    const { fillwatch, acme, visitor } = await startSignedIn();
    const { url } = await startReceiver();
    const set = (to) => fillwatch.ok(acme.key, 'PUT', '/api/v1/solver/webhook', { url: to });
    await set(url);
    const form = { url: `${url}/moved` };
    const about = hiddenOn(await visitor.post('/console/settings', action, form), 'about');
    await set(`${url}/since`);
    const { status, text } = await visitor.confirm('/console/settings', action, { ...form, about });
    expect([status, text]).toEqual([409, expect.stringContaining('has changed since you were asked')]);
    expect((await acme.get('/webhook')).url).toBe(`${url}/since`);
  },
);
