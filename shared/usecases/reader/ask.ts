import pLimit from 'p-limit';
import { type Block, NodeFailure } from '../../outbound/chain-node.ts';
import type { Ledger } from '../../rules/ledger.ts';
import { unfilledOutputs } from '../../rules/orders/order.ts';
import { type Answer, type AwaitingReader, awaitingReader, noteAnswer } from '../../rules/orders/waiting.ts';
import { MINUTE, SECOND } from '../../rules/time.ts';
import { drain } from '../../store/drain.ts';
import { orderIdOf } from '../../store/kinds/orders.ts';
import { indexerQueueOf } from '../../store/queues.ts';
import { applyToEach } from '../ledger/ledger.ts';
import { blockBefore } from './blocks.ts';
import { fail, type Run, recordLogs } from './run.ts';

/** Most nodes keep the state of their last 128 blocks only, and one that lags lacks the newest. */
const DEEPEST_STATE = 32;
/** A fill may be older than its order's opening, if the venue saw the order late. */
const LOOKED_BEFORE = 10 * MINUTE;
/** Orders that were opened this close together share one search. */
const SEARCH = { within: 15 * MINUTE, orders: 50 };

/** Asks the settlers about the orders that would be `not_filled`, and then looks for the logs that turn out to be missing. */
export async function askSettlers(run: Run, head: Block, confirmed: Block): Promise<void> {
  const { context, bookmark, deadline } = run;
  const { chain, place } = bookmark.reader;
  if (!place) return;
  const block = Math.max(place.number, head.number - DEEPEST_STATE);
  const lost: Lost[] = [];
  const due = { queue: indexerQueueOf(chain), by: place.at - SECOND };
  await drain(context, due, { deadline, pageSize: 200 }, async (keys) => {
    const loaded = await onEach(run, keys, (ledger, key) => awaitingReader(ledger, orderIdOf(key), chain));
    const asked = await askAbout(
      run,
      loaded.filter((order) => !isLost(order)),
      block,
    );
    lost.push(...[...loaded, ...asked].filter(isLost));
    return [];
  });
  await lookForLogs(run, lost, confirmed);
}

type Lost = AwaitingReader & { wait: { state: 'log' } };
const isLost = (order: AwaitingReader): order is Lost => order.wait.state === 'log';

/** An order that cannot be read or written is left out. The sweep meets it in the same queue, and raises the alarm. */
async function onEach<Each>(
  { context }: Run,
  all: readonly Each[],
  rule: (ledger: Ledger, one: Each) => AwaitingReader | undefined,
): Promise<AwaitingReader[]> {
  const results = await applyToEach(context, all, rule);
  return results.flatMap((result) => (result.status === 'fulfilled' && result.value) || []);
}

/** Stores the answers that it gets, also if the node fails on the way, and returns the orders that go on waiting. */
async function askAbout(run: Run, orders: readonly AwaitingReader[], block: number): Promise<AwaitingReader[]> {
  const aFewAtOnce = pLimit(4);
  const answers: [AwaitingReader, Answer][] = [];
  let [refusal, failure]: unknown[] = [];
  await aFewAtOnce.map(orders, async (order) => {
    try {
      if (!failure) answers.push([order, await answerFor(run, order, block)]);
    } catch (error) {
      // A call that is refused may be so for this order alone, which must not keep the others waiting.
      if (error instanceof NodeFailure && error.kind === 'refused') refusal = error;
      else failure = error;
    }
  });
  const waiting = await onEach(run, answers, (ledger, [order, answer]) => noteAnswer(ledger, order, answer));
  if (failure) throw failure;
  if (refusal instanceof Error) fail(run, `${refusal.message}, when it was asked for a settler's record (eth_call)`);
  return waiting;
}

async function answerFor({ node }: Run, order: AwaitingReader, block: number): Promise<Answer> {
  const { orderId, opening, wait } = order;
  if (wait.state === 'escrow' && opening.inputSettler) {
    return { isUnfunded: !(await node.isDeposited(opening.inputSettler, orderId, block)) };
  }
  for (const output of unfilledOutputs(order)) {
    const { chain, settler, settlerHash } = output;
    if (chain === wait.chain && settler && settlerHash && (await node.isFilled(settler, orderId, settlerHash, block))) {
      return { filled: { outputIndex: opening.outputs.indexOf(output), block } };
    }
  }
  return {};
}

/**
 * Searches for missing logs by order id. That keeps the answer short, so even a node that cuts long answers gives it.
 */
async function lookForLogs(run: Run, lost: readonly Lost[], confirmed: Block): Promise<void> {
  const { node, bookmark, ranges } = run;
  const left = lost.toSorted((a, b) => a.opening.at - b.opening.at);
  while (left[0]) {
    const openedAt = left[0].opening.at;
    const near = left.filter(({ opening }) => opening.at <= openedAt + SEARCH.within);
    const group = left.splice(0, Math.min(near.length, SEARCH.orders));
    // The next look is set first, so that a search which never finishes does not starve the others.
    await onEach(run, group, (ledger, order) => noteAnswer(ledger, order, { filled: order.wait }));
    const first = await blockBefore(node, confirmed, openedAt - LOOKED_BEFORE, { slack: 2 * MINUTE });
    const last = Math.min(confirmed.number, Math.max(...group.map(({ wait }) => wait.block)));
    const filter = { settlers: bookmark.reader.settlers, orderIds: group.map(({ orderId }) => orderId) };
    const missing = new Set(
      group.map(({ orderId, opening, wait }) => orderId + opening.outputs[wait.outputIndex]?.hash),
    );
    for await (const { logs } of ranges.read(filter, first.number, last)) {
      await recordLogs(run, logs);
      for (const log of logs) if (log.type === 'output.filled') missing.delete(log.orderId + log.outputHash);
      if (missing.size === 0) break;
    }
  }
}
