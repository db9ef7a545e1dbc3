import { Refusal } from '../../errors.ts';
import type { Chain } from '../../rules/ids.ts';
import type { Ledger } from '../../rules/ledger.ts';
import { sweepSwap } from '../../rules/makers/apply-swap.ts';
import { findOverdue, judgeWaiting } from '../../rules/orders/steps.ts';
import { CHAIN_QUEUES, type ChainQueue, releasedUpTo } from '../../rules/orders/wait.ts';
import { FOREVER } from '../../rules/time.ts';
import type { Pulse } from '../../rules/unfilled/pulse.ts';
import { type Due, drain, firstDueAt } from '../../store/drain.ts';
import type { ChainProgress } from '../../store/kinds/chains.ts';
import { isOrderKey, orderIdOf } from '../../store/kinds/orders.ts';
import { swapIdOf } from '../../store/kinds/swaps.ts';
import { chainQueueOf, QUEUES } from '../../store/queues.ts';
import type { Key } from '../../store/table.ts';
import { valuesOf } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { applyToEach } from '../ledger/ledger.ts';

/** What these queues of each chain have released. A stalled chain costs a sweep only empty queries. */
export const released = (
  chains: readonly ChainProgress[],
  now: number,
  queues: readonly ChainQueue[] = CHAIN_QUEUES,
): Due[] =>
  chains.flatMap((progress) =>
    queues.map((queue) => ({ queue: chainQueueOf(queue, progress.chain), by: releasedUpTo(queue, progress, now) })),
  );

export interface Pass {
  deadline: number;
  /** The pass adds each chain whose pulse it makes due for review, since the index may not show that yet. */
  witnessed: Set<Chain>;
}

/** Takes the orders and swaps of these queues a step on. Says whether it got to all of them, bad items aside. */
async function stepDue(
  context: Context,
  queues: readonly Due[],
  { deadline, witnessed }: Pass,
  stepOrder: (ledger: Ledger, orderId: string) => void,
): Promise<boolean> {
  let wasBusy = false;
  function stepOne(ledger: Ledger, key: Key): void {
    function putPulse(pulse: Pulse): void {
      if (pulse.dueAt !== undefined) witnessed.add(pulse.chain);
      ledger.putPulse(pulse);
    }
    if (isOrderKey(key)) stepOrder({ ...ledger, putPulse }, orderIdOf(key));
    else sweepSwap(ledger, swapIdOf(key));
  }
  async function step(keys: readonly Key[]) {
    const results = await applyToEach(context, keys, stepOne, deadline);
    wasBusy ||= results.some((result) => result.status === 'rejected' && result.reason instanceof Refusal);
    return results;
  }
  valuesOf(await Promise.allSettled(queues.map((due) => drain(context, due, { deadline, pageSize: 500 }, step))));
  return !wasBusy && context.clock.elapsed() < deadline;
}

export const judgeDue = (context: Context, queues: readonly Due[], pass: Pass): Promise<unknown> =>
  stepDue(context, queues, pass, judgeWaiting);

/**
 * Finds the orders that have become overdue, among them those that a reader has released. It returns the instant up to
 * which it has found them all.
 */
export async function findAllOverdue(context: Context, byReaders: readonly Due[], pass: Pass): Promise<number> {
  const queues = [...QUEUES.overdue.map((queue) => ({ queue, by: context.clock.now() })), ...byReaders];
  // One shard after another: in a halt every order writes its chain's pulse, and side by side they would only conflict.
  let isDone = true;
  for (const due of queues) isDone = (await stepDue(context, [due], pass, findOverdue)) && isDone;
  const left = isDone ? [] : await Promise.all(queues.map(({ queue, by }) => firstDueAt(context, [queue], by)));
  return Math.min(FOREVER, ...left.filter((at) => at !== undefined));
}
