import assert from 'node:assert/strict';
import { MailRefused } from '../../../shared/outbound/ports.ts';
import { MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { finishPause } from '../../../shared/usecases/finish-pause.ts';

/** SES. What reaches a solver goes into `world.emails`. */
export const mailerOf = ({ scheduler, chance, faults, emails }, { wait }) => ({
  async send(mail) {
    await wait(chance.between(20, 3 * SECOND));
    if (faults.strikes('SES refuses')) throw new MailRefused('Throttling');
    if (faults.strikes('SES times out, unsent')) throw new Error('TimeoutError');
    emails.push({ ...mail, at: scheduler.now });
    await wait(chance.between(1, 50));
    if (faults.strikes('SES times out, sent')) throw new Error('TimeoutError');
  },
});

/** EventBridge Scheduler: precise to a minute at best, and at least once or not at all. */
export function timersOf(world, { wait }) {
  const { scheduler, chance, faults, schedules } = world;
  function schedule(pause, at) {
    const lateness = () => chance.between(0, faults.strikes('timer late') ? 10 * MINUTE : MINUTE);
    const fire = () =>
      scheduler.at(at + lateness(), () => world.invoke('timer', (context) => finishPause(context, pause)));
    if (faults.strikes('timer lost')) return;
    fire();
    if (faults.strikes('timer repeated')) fire();
  }
  return {
    async set(pause, at) {
      await wait(chance.between(10, 500));
      world.require(() => assert.ok(at > scheduler.now, `A timer in the past was asked for ${pause.pauseId}`));
      if (faults.strikes('Scheduler down')) throw new Error('InternalServerException');
      const name = `${pause.solverId}/${pause.pauseId}`;
      if (!schedules.has(name)) schedule(pause, at);
      schedules.add(name);
      await wait(chance.between(1, 50));
      if (faults.strikes('Scheduler sets, then times out')) throw new Error('TimeoutError');
    },
  };
}

/** The solvers' and the venue's receivers. What they accept goes into `world.posts`. */
export const webhooksOf = ({ chance, faults, posts }, { wait }) => ({
  objectionTo: () => undefined,
  async post({ url }, id, body) {
    if (faults.strikes('webhook unreachable')) {
      await wait(5 * SECOND);
      throw new Error('no answer in time');
    }
    await wait(chance.between(10, 300));
    if (faults.strikes('webhook answers 500')) return 500;
    posts.push({ url, id, body });
    if (!faults.strikes('webhook receives, then times out')) return 204;
    await wait(5 * SECOND);
    throw new Error('no answer in time');
  },
});
