import { Refusal } from '../../errors.ts';
import type { Chain } from '../../rules/ids.ts';
import type { Ledger } from '../../rules/ledger.ts';
import { sweepSwap } from '../../rules/makers/apply-swap.ts';
import { endWait, findOverdue } from '../../rules/orders/waiting.ts';
import { FOREVER } from '../../rules/time.ts';
import type { Pulse } from '../../rules/unfilled/pulse.ts';
import { type Due, drain, firstDueAt } from '../../store/drain.ts';
import type { ChainProgress } from '../../store/kinds/chains.ts';
import { isOrderKey, orderIdOf } from '../../store/kinds/orders.ts';
import { pulses } from '../../store/kinds/pulses.ts';
import { READERS } from '../../store/kinds/readers.ts';
import { swapIdOf } from '../../store/kinds/swaps.ts';
import { indexerQueueOf, QUEUES } from '../../store/queues.ts';
import { scan, within } from '../../store/read.ts';
import type { Key } from '../../store/table.ts';
import { valuesOf } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { applyToEach } from '../ledger/ledger.ts';

/** Orders that await an indexer have a queue for each chain, so a stalled chain costs a sweep one empty query. */
export const releasedBy = ({ chain, indexedTo = FOREVER }: ChainProgress): Due => ({
  queue: indexerQueueOf(chain),
  by: indexedTo,
});

/** Takes the orders and swaps of these queues a step on. Says whether it got to all of them, bad items aside. */
async function stepDue(
  context: Context,
  queues: readonly Due[],
  deadline: number,
  stepOrder: (ledger: Ledger, orderId: string) => void,
): Promise<boolean> {
  let wasBusy = false;
  const stepOne = (ledger: Ledger, key: Key) =>
    isOrderKey(key) ? stepOrder(ledger, orderIdOf(key)) : sweepSwap(ledger, swapIdOf(key));
  async function step(keys: readonly Key[]) {
    const results = await applyToEach(context, keys, stepOne, deadline);
    wasBusy ||= results.some((result) => result.status === 'rejected' && result.reason instanceof Refusal);
    return results;
  }
  valuesOf(await Promise.allSettled(queues.map((due) => drain(context, due, { deadline, pageSize: 500 }, step))));
  return !wasBusy && context.clock.elapsed() < deadline;
}

export async function judgeDue(context: Context, queues: readonly Due[], deadline: number): Promise<void> {
  const hasReaders = (await scan(context, within(READERS), 1)).length > 0;
  await stepDue(context, queues, deadline, (ledger, orderId) => endWait(ledger, orderId, hasReaders));
}

/**
 * Finds the orders that have become overdue. It returns the instant up to which it has found them all, and the pulses
 * that they have made due, which the index may not show yet.
 */
export async function findAllOverdue(context: Context, deadline: number): Promise<{ foundTo: number; pulses: Key[] }> {
  const by = context.clock.now();
  const chains = new Set<Chain>();
  function find(ledger: Ledger, orderId: string): void {
    function putPulse(pulse: Pulse): void {
      if (pulse.dueAt !== undefined) chains.add(pulse.chain);
      ledger.putPulse(pulse);
    }
    findOverdue({ ...ledger, putPulse }, orderId);
  }
  // One shard after another: in a halt every order writes its chain's pulse, and side by side they would only conflict.
  let isDone = true;
  for (const queue of QUEUES.overdue) isDone = (await stepDue(context, [{ queue, by }], deadline, find)) && isDone;
  const foundTo = (isDone ? undefined : await firstDueAt(context, QUEUES.overdue, by)) ?? FOREVER;
  return { foundTo, pulses: [...chains].map((chain) => pulses.key({ chain })) };
}
