import { expect, test } from 'vitest';
import { schedulerTimers } from '../../../shared/aws/scheduler-timers.ts';
import { HANG_UP, schedulerStandIn, serveAws } from './stand-ins.ts';

const NOW = Date.UTC(2027, 0, 4, 12);
const TARGET = { group: 'timers', functionArn: 'arn:function', roleArn: 'arn:role', deadLettersArn: 'arn:queue' };
const PAUSE = { solverId: 's'.repeat(64), pauseId: '1799064000000-000001-solana:1151111081099710' };

async function start({ target = TARGET, alter = (answer) => answer } = {}) {
  const scheduler = schedulerStandIn({ groups: ['timers'], now: () => NOW });
  const { config } = await serveAws((request) => alter(scheduler.answer(request)));
  return { timers: schedulerTimers(target, config), schedules: () => [...scheduler.schedules.values()] };
}

test('a timer carries its pause, has a dead-letter queue and deletes itself', async () => {
  const { timers, schedules } = await start();
  await timers.set(PAUSE, NOW + 3_600_000);
  expect(schedules()).toMatchObject([
    {
      ScheduleExpression: 'at(2027-01-04T13:00:00)',
      ActionAfterCompletion: 'DELETE',
      Target: { Arn: 'arn:function', RoleArn: 'arn:role', DeadLetterConfig: { Arn: 'arn:queue' } },
    },
  ]);
  expect(JSON.parse(schedules()[0].Target.Input)).toEqual(PAUSE);
});

test.each([
  [60_000, 60_000],
  [60_001, 61_000],
  [60_999, 61_000],
])('a timer is never early: %i ms ahead becomes %i', async (wanted, set) => {
  const { timers, schedules } = await start();
  await timers.set(PAUSE, NOW + wanted);
  expect(schedules()[0].at).toBe(NOW + set);
});

test("asking again makes no second timer, and another solver's pause of the same id gets its own", async () => {
  const { timers, schedules } = await start();
  for (const pause of [PAUSE, PAUSE, { ...PAUSE, solverId: 'other' }]) await timers.set(pause, NOW + 90_000);
  expect(schedules().map(({ Target }) => JSON.parse(Target.Input).solverId)).toEqual([PAUSE.solverId, 'other']);
});

test('a lost answer is retried, and leaves one timer', async () => {
  let answers = 0;
  const { timers, schedules } = await start({ alter: (answer) => (answers++ === 0 ? HANG_UP : answer) });
  await timers.set(PAUSE, NOW + 90_000);
  expect([answers, schedules().length]).toEqual([2, 1]);
});

test('any other error reaches the caller', async () => {
  const { timers } = await start({ target: { ...TARGET, group: 'gone' } });
  await expect(timers.set(PAUSE, NOW + 90_000)).rejects.toThrow('No group gone');
});
