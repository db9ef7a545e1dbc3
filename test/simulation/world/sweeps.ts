import assert from 'node:assert/strict';
import { DAY, MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { sweep } from '../../../shared/usecases/sweep/sweep.ts';

/** Several times what any run needs. */
const MOST_SWEEPS = 500;

/** When a sweep next has something to do for an order that waits in one of a chain's queues, at this place. */
function releaseOf(queue, at, { indexedTo, isLagging }) {
  const isRead = !(indexedTo < at);
  if (queue === 'answer') return at + DAY;
  if (isRead || (queue === 'reader' && !isLagging)) return 0;
  return queue === 'escrow' ? at + DAY : Number.POSITIVE_INFINITY;
}

/** When the committed items next give a sweep something to do. */
function nextDueAt({ storage, records }) {
  let first = Number.POSITIVE_INFINITY;
  for (const { sparseKey, sparseSort } of storage.items.values()) {
    const [, kind, queue, chain] = sparseKey?.match(/^(due|held)#(?:(\w+)#)?(.*)/) ?? [];
    if (!kind) continue;
    const at = Number.parseInt(sparseSort, 10);
    first = Math.min(first, kind === 'due' ? at : releaseOf(queue, at, records.chains.get(chain)));
  }
  return first;
}

/** Sweeps each minute, jumping over idle time, and stops once nothing is due and nothing else is going on. */
export function startSweeps(world) {
  const { scheduler, chance, faults, note } = world;
  let [sweeps, running] = [0, 0];

  async function run() {
    if (running++ > 0) note('sweeps overlapped');
    await world.invoke('sweep', sweep);
    running--;
  }
  function tick() {
    const dueAt = nextDueAt(world);
    const next = Math.min(dueAt, scheduler.nextAt);
    if (next === Number.POSITIVE_INFINITY) return;
    const isDue = dueAt <= scheduler.now + SECOND;
    if (isDue && !faults.strikes('sweep skipped')) {
      assert.ok(++sweeps < MOST_SWEEPS, 'Work stays due however often it is swept');
      scheduler.after(chance.between(0, SECOND), run);
      if (faults.strikes('sweep doubled')) scheduler.after(chance.between(0, chance.pick([SECOND, 5 * SECOND])), run);
    }
    scheduler.at(Math.ceil(Math.max(next, scheduler.now + 1) / MINUTE) * MINUTE, tick);
  }
  scheduler.at(Math.ceil(scheduler.now / MINUTE) * MINUTE, tick);
}
