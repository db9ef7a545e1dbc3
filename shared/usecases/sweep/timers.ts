import { MINUTE } from '../../rules/time.ts';
import { pauses } from '../../store/kinds/pauses.ts';
import { getStored } from '../../store/read.ts';
import type { Key } from '../../store/table.ts';
import { transact } from '../../store/transact.ts';
import type { SweepContext } from '../context.ts';
import { finishPause } from '../finish-pause.ts';

/** Scheduler is precise to a minute. After twice that, the sweep takes the timer for lost. */
const TIMER_OVERDUE = 2 * MINUTE;

/** Sets a new pause's timer, or does the work of one that was lost. */
export async function tendPause(context: SweepContext, key: Key): Promise<void> {
  const pause = await getStored(context, pauses, key);
  if (pause?.dueAt === undefined) return;
  const ref = { solverId: pause.solverId, pauseId: pause.id };
  const now = context.clock.now();
  if (now >= pause.endsAt) return finishPause(context, ref);
  if (now < pause.dueAt) return;

  // A pause that ends within a minute gets no timer: its time could be past when Scheduler gets the request, and the
  // next sweep ends it as promptly.
  let dueAt = pause.endsAt;
  if (pause.endsAt - now > MINUTE) {
    try {
      await context.timers.set(ref, pause.endsAt);
      dueAt = pause.endsAt + TIMER_OVERDUE;
    } catch (error) {
      context.metrics.add('TimerFailures');
      context.log.error('A timer could not be set', { ...ref, error });
      dueAt = now + MINUTE;
    }
  }
  await transact(context, (tx) => {
    const current = tx.get(pauses, pause);
    if (current?.dueAt !== undefined) tx.put(pauses, { ...current, dueAt });
  });
}
