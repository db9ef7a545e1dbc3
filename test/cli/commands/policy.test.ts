import { expect, test } from 'vitest';
import { auditEntries } from '../../../shared/store/kinds/audit.ts';
import { venueSettings } from '../../../shared/store/kinds/venue.ts';
import { damage } from '../../support/damage.ts';
import { MINUTE } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { startReceiver } from '../../support/receiver.ts';
import { operatorOf, scratch } from '../command.ts';

test('a policy is previewed, set, shown and put back', async () => {
  const fillwatch = await startFillwatch();
  const operator = operatorOf(fillwatch);
  const file = scratch('policy.json', '\uFEFF{"chains": {"Base": {"trials": {"slots": 1}}}}');
  expect(await operator.ok('policy', 'preview', file)).toBe('It would change:\n  trials.slots on Base from 3 to 1\n');
  expect(await operator.ok('policy', 'set', file, '--note', 'Fast chain')).toContain('Changed:');
  expect(await operator.ok('policy')).toMatch(/trials.slots +all +3 +default.*trials.slots +Base +1 +operator/s);
  expect(await operator.ok('policy', 'put-back', '--note', 'Too strict')).toContain('on Base from 1 to 3');
  expect((await fillwatch.admin('GET', '/policy')).policy).toEqual({});
});

test('put-back does not guess the latest change from a damaged history', async () => {
  const fillwatch = await startFillwatch();
  const operator = operatorOf(fillwatch);
  for (const slots of [5, 6]) {
    await fillwatch.admin('PUT', '/policy', { policy: { trials: { slots } }, note: 'More slots' });
    await fillwatch.wait(1);
  }
  const [latest, first] = (await fillwatch.admin('GET', '/policy/changes')).data;
  await damage(fillwatch.context, auditEntries.key(latest));
  expect(await operator.refused('policy', 'put-back', '--note', 'Too many')).toContain('Give the id of a change');
  expect((await fillwatch.admin('GET', '/policy')).policy).toEqual({ trials: { slots: 6 } });
  await operator.run('policy', 'put-back', first.id, '--note', 'Too many');
  expect((await fillwatch.admin('GET', '/policy')).policy).toEqual({});
});

test('a damaged layer is not printed as an empty one', async () => {
  const fillwatch = await startFillwatch();
  await fillwatch.admin('PUT', '/policy', { policy: { trials: { slots: 5 } }, note: 'More slots' });
  await damage(fillwatch.context, venueSettings.key({}));
  expect(await operatorOf(fillwatch).run('policy', 'show', '--layer')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('venue / - is damaged'),
  });
});

test("the venue's webhook is set and tested, and all pauses are listed", async () => {
  const fillwatch = await startFillwatch();
  const operator = operatorOf(fillwatch);
  const { url } = await startReceiver((response) => response.writeHead(404).end());
  expect(await operator.ok('webhook', 'set', url, '--format', 'text')).toMatch(/^whsec_\S+\n$/);
  expect(await operator.ok('webhook')).toMatch(/Format:? +text/);
  expect(await operator.run('webhook', 'test')).toMatchObject({ code: 1, stdout: expect.stringContaining('HTTP 404') });
  await fillwatch.report((await fillwatch.solver()).missed(3));
  await fillwatch.wait(MINUTE);
  expect(await operator.ok('webhook', 'deliveries')).toMatch(/pending +HTTP 404 +Solver acme is paused/);
  expect(await operator.ok('all-pauses')).toMatch(/acme +\S+ +Arbitrum +running/);
});
