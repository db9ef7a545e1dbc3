import type { Block } from '../../outbound/chain-node.ts';
import { noteAnswer, toBeAsked } from '../../rules/orders/steps.ts';
import { SECOND } from '../../rules/time.ts';
import { drain } from '../../store/drain.ts';
import { orderIdOf } from '../../store/kinds/orders.ts';
import { chainQueueOf } from '../../store/queues.ts';
import type { Key } from '../../store/table.ts';
import { Answers } from './answers.ts';
import { isLost, type Lost, lookForLogs } from './lost-logs.ts';
import { onEach, type Run } from './run.ts';

/** Leaves the rest of the queues unread. */
class NoMoreAnswers extends Error {}

/** Asks the node about the would-be misses that wait for it, and then looks for the logs that turn out to be missing. */
export async function askAboutOrders(run: Run, head: Block, confirmed: Block): Promise<void> {
  const { context, bookmark, deadline } = run;
  const { chain, place } = bookmark.reader;
  if (!place) return;
  const answers = new Answers(run, head, place);
  const lost: Lost[] = [];

  async function askAbout(keys: readonly Key[]) {
    let orders = await onEach(run, keys, (ledger, key) => toBeAsked(ledger, orderIdOf(key), chain));
    // An answer may lead to the order's next question.
    while (orders.length > 0) {
      lost.push(...orders.filter(isLost));
      const answered = await answers.to(orders.filter((order) => !isLost(order)));
      orders = await onEach(run, answered, (ledger, [order, answer]) => {
        const next = noteAnswer(ledger, order, answer);
        return answer.type === 'none' ? undefined : next;
      });
    }
    if (answers.areOver) throw new NoMoreAnswers();
    return [];
  }
  const queues = [
    { queue: chainQueueOf('answer', chain), by: context.clock.now() },
    // Those that this run's progress has released need not wait for a sweep to find their questions.
    { queue: chainQueueOf('indexer', chain), by: place.at - SECOND },
  ];
  try {
    for (const due of queues) await drain(context, due, { deadline, pageSize: 50 }, askAbout);
  } catch (error) {
    if (!(error instanceof NoMoreAnswers)) throw error;
  }
  await lookForLogs(run, lost, confirmed);
}
