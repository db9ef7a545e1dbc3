import { ZERO_ADDRESS } from '../../contract/address.ts';
import { type Block, NodeFailure } from '../../outbound/chain-node.ts';
import { ASKED_ABOUT } from '../../rules/checks/questions.ts';
import { type Address, hasAddressForm } from '../../rules/ids.ts';
import { type Answer, type AskedOrder, noteAnswer, toBeAsked } from '../../rules/orders/steps.ts';
import { SECOND } from '../../rules/time.ts';
import { drain } from '../../store/drain.ts';
import { orderIdOf } from '../../store/kinds/orders.ts';
import { chainQueueOf } from '../../store/queues.ts';
import type { Key } from '../../store/table.ts';
import { type AskState, stateNear } from './calls.ts';
import { isLost, type Lost, lookForLogs } from './lost-logs.ts';
import { fail, onEach, type Run } from './run.ts';

const ORDERS_AT_ONCE = 4;
/**
 * A call may be refused for one order alone, which must not keep the others waiting. After this many refusals, the node
 * is taken to be at fault.
 */
const MOST_REFUSALS = 4;

/** Ends a run's questions, and is no failure of its reading. */
class KeepsRefusing extends Error {}

/** Asks the node about the would-be misses that wait for it, and then looks for the logs that turn out to be missing. */
export async function askAboutOrders(run: Run, head: Block, confirmed: Block): Promise<void> {
  const { context, bookmark, deadline } = run;
  const { chain, place } = bookmark.reader;
  if (!place) return;
  const askAbout = askerOf(run, head, stateNear(head, place.number));
  const lost: Lost[] = [];
  async function work(keys: readonly Key[]) {
    const orders = await onEach(run, keys, (ledger, key) => toBeAsked(ledger, orderIdOf(key), chain));
    lost.push(...(await askAbout(orders)));
    return [];
  }
  const queues = [
    { queue: chainQueueOf('answer', chain), by: context.clock.now() },
    // Those that this run's progress has released need not wait for a sweep to find their questions.
    { queue: chainQueueOf('indexer', chain), by: place.at - SECOND },
  ];
  try {
    for (const due of queues) await drain(context, due, { deadline, pageSize: 50 }, work);
  } catch (error) {
    if (!(error instanceof KeepsRefusing)) throw error;
  }
  await lookForLogs(run, lost, confirmed);
}

/** Asks all that there is to ask about some orders, and gives those whose log is missing. It stores what answers it gets. */
function askerOf(run: Run, head: Block, askState: AskState) {
  let [refusals, isAnswering] = [0, false];
  return async function askAbout(orders: readonly AskedOrder[]): Promise<Lost[]> {
    const left = orders.filter((order) => !isLost(order));
    const answers: [AskedOrder, Answer][] = [];
    let failure: unknown;
    async function ask(order: AskedOrder): Promise<void> {
      try {
        answers.push([order, await answerFor(run, order, askState, head)]);
        isAnswering = true;
      } catch (error) {
        if (error instanceof NodeFailure) answers.push([order, { type: 'none' }]);
        if (error instanceof NodeFailure && (error.kind === 'refused' || error.kind === 'reverted')) {
          fail(run, `${error.message}, when it was asked about an order (eth_call, eth_getCode)`);
          if (++refusals >= MOST_REFUSALS) failure ??= new KeepsRefusing();
        } else failure = error;
      }
    }
    while (left.length > 0 && !failure) {
      await Promise.all(left.splice(0, isAnswering ? ORDERS_AT_ONCE - refusals : 1).map(ask));
    }
    const next = await onEach(run, answers, (ledger, [order, answer]) => {
      const asked = noteAnswer(ledger, order, answer);
      return answer.type === 'none' ? undefined : asked;
    });
    if (failure) throw failure;
    return [...orders.filter(isLost), ...(next.length > 0 ? await askAbout(next) : [])];
  };
}

/** The settler uses the last 20 bytes of a token and a recipient. */
const onEvm = (address: Address) => `0x${address.slice(-40)}` as Address;

async function answerFor({ node, bookmark }: Run, order: AskedOrder, askState: AskState, head: Block): Promise<Answer> {
  const { orderId, opening, waiting } = order;
  const question = waiting.state === 'recipient' ? 'recipient' : 'settler';
  for (const output of ASKED_ABOUT[question](order).filter(({ chain }) => chain === waiting.chain)) {
    const { settler = bookmark.reader.settlers[0], settlerHash = '', token = '', recipient } = output;
    if (!settler) continue;
    if (question === 'settler') {
      const isFilled = await askState((block) => node.isFilled(settler, orderId, settlerHash, block));
      if (isFilled) return { type: 'filled', outputIndex: opening.outputs.indexOf(output), block: head.number };
    } else if (recipient && token === ZERO_ADDRESS) {
      const isContract = await askState((block) => node.hasCode(onEvm(recipient), block));
      if (isContract) return { type: 'unpayable', reason: 'destination_call' };
    } else if (recipient && hasAddressForm(token)) {
      const canPay = await askState((block) => node.canTransfer(onEvm(token), onEvm(settler), onEvm(recipient), block));
      if (!canPay) return { type: 'unpayable', reason: 'unfillable' };
    }
  }
  return { type: 'passed' };
}
