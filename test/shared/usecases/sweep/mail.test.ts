import { expect, test, vi } from 'vitest';
import { MailRefused } from '../../../../shared/outbound/ports.ts';
import { suppress } from '../../../../shared/usecases/access/suppressions.ts';
import { sweep } from '../../../../shared/usecases/sweep/sweep.ts';
import { ARBITRUM, BASE, DAY, HOUR, iso, MINUTE } from '../../../support/events.ts';
import { START, startFillwatch } from '../../../support/fillwatch.ts';
import { onBothTables } from '../../../support/tables.ts';

onBothTables('pause emails', (storage) => {
  /** Arbitrum is paused, and no sweep has run yet. */
  async function paused(account) {
    const fw = await startFillwatch({ storage });
    const acme = await fw.solver('acme', account);
    await fw.report(acme.filled(45, BASE), acme.missed(2), acme.missed(1, ARBITRUM, { orderId: '<b>tipped</b>' }));
    const sentAfter = async () => (await acme.mail()).map(({ sentAt }) => Date.parse(sentAt) / 1000 - START);
    return { fw, acme, sentAfter, send: vi.spyOn(fw.context.mailer, 'send') };
  }

  test("say what, why, until when, what the trial asks and where help is, with users' text kept as text", async () => {
    const { fw, acme } = await paused({ name: '<i>Acme</i> & Co' });
    await fw.wait(MINUTE);
    const [{ text, html }] = await acme.mail();
    const link = `${fw.url}/console/pauses/${encodeURIComponent((await acme.pauses())[0].id)}?solver=acme`;
    const until = `${iso(START + HOUR).slice(0, 10)} 01:00:00 UTC (1 hour)`;
    for (const part of [
      `Arbitrum (${ARBITRUM})`,
      'Missed 3 of 3 orders; the limit was 2 misses.',
      until,
      'fill 20 orders',
      'https://help.example.com',
      link,
    ]) {
      expect(text).toContain(part);
      expect(html).toContain(part);
    }
    expect(text).toContain('<i>Acme</i> & Co');
    expect(html).not.toMatch(/<[bi]>/);
  });

  test('come once a day, and then tell all that was held back and not voided', async () => {
    const { fw, acme, sentAfter } = await paused();
    await fw.wait(2 * HOUR);
    await fw.report(acme.missed(1));
    const voided = await fw.admin('POST', '/solvers/acme/pauses', { chain: 10, seconds: DAY, note: 'a mistake' });
    await fw.admin('POST', '/solvers/acme/pauses', { chain: 137, seconds: DAY, note: 'meant' });
    await fw.wait(HOUR);
    await fw.admin('POST', `/solvers/acme/pauses/${voided.id}/void`, { note: 'sorry' });
    await fw.wait(3 * DAY);
    expect(await sentAfter()).toEqual([MINUTE, DAY + MINUTE]);
    const { subject, text } = (await acme.mail())[1];
    expect([subject, text.match(/^Paused: \w+/gm)]).toEqual([
      'Solver acme is paused on Polygon',
      ['Paused: Polygon', 'Paused: Arbitrum'],
    ]);
  });

  test('held until a pause is over, they speak of it in the past', async () => {
    const { fw, acme } = await paused();
    await fw.wait(2 * HOUR);
    await fw.report(acme.missed(1));
    await fw.wait(DAY);
    const [first, held] = await acme.mail();
    expect([first.text, held.text].map((text) => text.includes('When it ends'))).toEqual([true, false]);
    expect(held.subject).toBe('Solver acme was paused on Arbitrum');
    expect(held.text).toMatch(/Paused: Arbitrum \(eip155:42161\), now over.*You are now on trial there/s);
  });

  test('stay short however many pauses there were, with the running ones first', async () => {
    const { fw, acme } = await paused();
    await fw.wait(MINUTE);
    const pause = (fields) => fw.admin('POST', '/solvers/acme/pauses', { note: 'Why', ...fields });
    for (let chain = 9001; chain <= 9012; chain++) await pause({ chain, seconds: 3 * DAY });
    for (let count = 0; count < 4; count++) {
      await pause({ maker: true, seconds: MINUTE });
      await fw.wait(MINUTE);
    }
    await pause({ seconds: 2 * DAY });
    await fw.wait(DAY);
    const { text } = (await acme.mail())[1];
    expect(text.match(/^(Paused|Suspended): \w+/gm)).toEqual(['Paused: all', ...Array(9).fill('Paused: eip155')]);
    expect(text).toContain(
      'And 7 more\n  Running: 3 (eip155:9010, eip155:9011, eip155:9012)\n  Over: 4 (streaming quotes)\n',
    );
    expect(text).toContain(`${fw.url}/console/pauses?solver=acme`);
  });

  test('with the cap on trial failures, other pauses are told at once', async () => {
    const { fw, acme, sentAfter } = await paused({ policy: { email: { cap: 'trial_failures' } } });
    for (const hours of [1, 2]) {
      await fw.wait(hours * HOUR);
      await fw.report(acme.missed(1));
    }
    await fw.admin('POST', '/solvers/acme/pauses', { chain: 10, seconds: HOUR, note: 'not a trial' });
    await fw.wait(2 * DAY);
    expect(await sentAfter()).toEqual([0, HOUR, 3 * HOUR, DAY + HOUR].map((at) => at + MINUTE));
  });

  test('a refusal gives the slot back, and is retried', async () => {
    const { fw, sentAfter, send } = await paused();
    send.mockRejectedValueOnce(new MailRefused()).mockRejectedValueOnce(new MailRefused());
    await fw.wait(HOUR);
    expect([await sentAfter(), fw.metrics.MailFailed]).toEqual([[4 * MINUTE], [1, 1]]);
  });

  test('an unknown result keeps the slot, raises the alarm, and is not sent again', async () => {
    const { fw, acme, send } = await paused();
    send.mockRejectedValueOnce(new Error('timed out'));
    await fw.wait(2 * HOUR);
    await fw.report(acme.missed(1));
    await fw.wait(HOUR);
    expect([send.mock.calls.length, fw.metrics.MailUncertain]).toEqual([1, [1]]);
  });

  test('overlapping sweeps send one', async () => {
    const { fw, acme } = await paused();
    await Promise.all([1, 2, 3].map(() => sweep(fw.context)));
    expect(await acme.mail()).toHaveLength(1);
  });

  test('none goes to an unconfirmed address', async () => {
    const { fw, send } = await paused({ emailConfirmed: false });
    await fw.wait(DAY);
    expect(send).not.toHaveBeenCalled();
  });

  test('none goes to an address that bounced, until the operator lifts that', async () => {
    const { fw, acme, sentAfter } = await paused();
    await suppress(fw.context, acme.email.toUpperCase(), 'bounce');
    await fw.wait(HOUR);
    expect((await fw.admin('GET', '/suppressions')).data).toMatchObject([{ cause: 'bounce' }]);
    await fw.admin('DELETE', `/suppressions/${acme.email}`);
    await fw.report(acme.missed(1));
    await fw.wait(MINUTE);
    expect(await sentAfter()).toEqual([HOUR + MINUTE]);
  });
});

test("the operator's change of the cap lets held mail go at the next sweep", async () => {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  await fw.report(acme.filled(50, 10), acme.missed(3));
  await fw.wait(MINUTE);
  await fw.report(acme.missed(3, BASE));
  await fw.wait(MINUTE);
  expect(await acme.mail()).toHaveLength(1);
  await fw.admin('PUT', '/policy', { policy: { email: { cap: 'trial_failures' } }, note: 'As LI.FI' });
  await fw.wait(MINUTE);
  expect(await acme.mail()).toHaveLength(2);
});

/** A pause of Arbitrum, which has been emailed. */
async function emailed(seconds, account, note = 'Why') {
  const fw = await startFillwatch();
  const acme = await fw.solver('acme', account);
  const pause = (fields) => fw.admin('POST', '/solvers/acme/pauses', { seconds, note, ...fields });
  const { id } = await pause({ chain: ARBITRUM });
  await fw.wait(2 * MINUTE);
  const lift = (how) => fw.admin('POST', `/solvers/acme/pauses/${id}/${how}`, { note });
  const sentAfter = async () => (await acme.mail()).map(({ sentAt }) => Date.parse(sentAt) / 1000 - START);
  return { fw, acme, pause, lift, sentAfter };
}

test.for([
  ['void', 'all', DAY + MINUTE, 'It was voided at'],
  ['void', 'trial_failures', 3 * MINUTE, 'It was voided at'],
  ['end', 'all', DAY + MINUTE, "The venue's operator ended it at"],
])('an emailed end is corrected once, as soon as the cap allows: %s, %s', async ([how, cap, at, words]) => {
  const { fw, acme, lift, sentAfter } = await emailed(3 * DAY, { policy: { email: { cap } } });
  await lift(how);
  await fw.wait(4 * DAY);
  expect(await sentAfter()).toEqual([MINUTE, at]);
  const { subject, text } = (await acme.mail())[1];
  expect(subject).toBe('Solver acme had a pause lifted on Arbitrum');
  expect(text).toContain(`An earlier email said until ${iso(START + 3 * DAY).slice(0, 10)} 00:00:00 UTC. ${words}`);
});

test('once the emailed end has passed, the correction takes no slot, and joins the next email even after a refusal', async () => {
  const { fw, acme, pause, lift, sentAfter } = await emailed(HOUR);
  await lift('void');
  await fw.wait(2 * DAY);
  expect(await sentAfter()).toEqual([MINUTE]);
  vi.spyOn(fw.context.mailer, 'send').mockRejectedValueOnce(new MailRefused());
  for (const chain of [10, 137]) {
    await pause({ chain });
    await fw.wait(2 * DAY);
  }
  expect((await acme.mail()).map(({ text }) => text.includes('It was voided'))).toEqual([false, true, false]);
});

test("an operator's note is one line of an email, with no control character", async () => {
  const { acme } = await emailed(HOUR, {}, 'Wrong\u001b[2J token\r\n  Until: never\u202e\u0000');
  expect((await acme.mail())[0].text).toContain("  Operator's note: Wrong [2J token Until: never\n");
});
