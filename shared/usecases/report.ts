import { MOST_AHEAD } from '../contract/events.ts';
import type { EventFailure } from '../contract/failed-events.ts';
import { iso } from '../contract/time.ts';
import { Refusal } from '../errors.ts';
import { applyEvent, type EventResult } from '../rules/apply.ts';
import type { Event } from '../rules/facts.ts';
import { rejudgeOrder } from '../rules/orders/rejudge.ts';
import type { Tx } from '../store/draft.ts';
import { CorruptItem } from '../store/kind.ts';
import { orders } from '../store/kinds/orders.ts';
import { transactAll, transactPastDamage, WRITE_TIMEOUT } from '../store/transact.ts';
import type { Context } from './context.ts';
import { onLedger, pastDamagedScopes } from './ledger/ledger.ts';

type Result = EventResult | EventFailure;

const WITHHELD = { status: 'failed', message: 'is not stored, since an earlier fill is not' } as const;

/**
 * Records events, and answers once all of them are durable. If some cannot be stored the rest still are, and the 500
 * that it throws has a result for each.
 */
export async function report(context: Context, events: readonly Event[], backfill = false): Promise<EventResult[]> {
  refuseAhead(events, context.clock.now());
  const deadline = context.clock.elapsed() + WRITE_TIMEOUT;
  const results = new Array<Result>(events.length).fill(WITHHELD);
  async function record(isWanted: (event: Event) => boolean): Promise<void> {
    const wanted = [...events.entries()].filter(([, event]) => isWanted(event));
    const tasks = wanted.map(([, event]) => recording(context, event, backfill));
    const outcomes = await transactAll(context, tasks, deadline);
    for (const [n, [i, event]] of wanted.entries()) {
      const result = outcomes[n] as PromiseSettledResult<EventResult>;
      results[i] = result.status === 'fulfilled' ? result.value : await failureOf(context, event, result.reason);
    }
  }

  // Progress says that every earlier fill has been reported, so it is stored only once this request's fills are.
  await record((event) => event.type !== 'chain.indexed');
  const failedFills = events.filter(({ type }, i) => type === 'output.filled' && results[i]?.status === 'failed');
  await record(({ type, at }) => type === 'chain.indexed' && failedFills.every((fill) => at < fill.at));

  if (results.every((result) => result.status !== 'failed')) return results;
  const messages = results.flatMap(({ status, message }, i) => (status === 'failed' ? `events[${i}]: ${message}` : []));
  throw new Refusal(500, messages, { details: { results } });
}

function refuseAhead(events: readonly Event[], now: number): void {
  const ahead = events.flatMap(({ at }, i) =>
    at > now + MOST_AHEAD ? [`events[${i}].at: is in the future, more than 5 minutes ahead of the server's clock`] : [],
  );
  if (ahead.length > 0) throw new Refusal(400, ahead, { code: 'dated_ahead', details: { now: iso(now) } });
}

const recording = (context: Context, event: Event, backfill: boolean) =>
  onLedger(context, (ledger, tx) => {
    const result = applyEvent(pastDamagedScopes(ledger), event, backfill);
    if (result.status === 'recorded') tx.afterCommit(() => context.metrics.add('EventsRecorded'));
    if (result.status === 'conflict') tx.afterCommit(() => noteConflict(context, event, result));
    return result;
  });

function noteConflict(context: Context, event: Event, { message }: EventResult): void {
  context.metrics.add('ConflictingFacts');
  context.log.warn('A fact contradicts a recorded one', { event, difference: message });
}

/** A table that is busy or gone is no fault of one event, and fails the whole request. */
async function failureOf(context: Context, event: Event, error: unknown): Promise<Result> {
  if (error instanceof Refusal && error.status === 503) throw error;
  context.log.error('An event could not be stored', { event, error });
  if (!(error instanceof CorruptItem)) {
    return { status: 'failed', message: 'is not stored, since something went wrong inside Fillwatch' };
  }
  const message = `is not stored, since the item ${error.item} is damaged`;
  if (!('orderId' in event) || event.type === 'order.opened') return { status: 'failed', message };
  // The damage lasts until an operator mends it, and the chain's progress must not wait for that. So the fact is refused
  // for good, and its order can no longer be called unfilled. A damaged order is never judged at all.
  const { orderId } = event;
  const mark = (tx: Tx) => tx.put(orders, { orderId, fills: [], ...tx.get(orders, { orderId }), fillsDropped: true });
  // This undoes a miss that was already judged, unless the damage stops that too.
  const rejudge = onLedger(context, (ledger) => {
    const order = ledger.order(orderId);
    if (order?.opening) rejudgeOrder(pastDamagedScopes(ledger), order, false);
  });
  await transactPastDamage(context, [mark, rejudge]);
  return { status: 'conflict', message: `This ${event.type} ${message}` };
}
