import { Refusal } from '../errors.ts';
import { applyEvent, type EventResult } from '../rules/apply.ts';
import type { Event } from '../rules/facts.ts';
import { MINUTE } from '../rules/time.ts';
import { PATIENCE, transactAll, valuesOf } from '../store/transact.ts';
import type { Context } from './context.ts';
import { onLedger } from './ledger.ts';

const MOST_AHEAD = 5 * MINUTE;

/** Records events, and answers once all of them are durable. */
export async function report(context: Context, events: readonly Event[], backfill = false): Promise<EventResult[]> {
  const latest = context.clock.now() + MOST_AHEAD;
  const ahead = events.flatMap(({ at }, i) =>
    at > latest ? [`events[${i}].at: is in the future, more than 5 minutes ahead of the server's clock`] : [],
  );
  if (ahead.length > 0) throw new Refusal(400, ahead);

  // Progress says that every earlier fill has been reported, so it is stored only once this request's fills are.
  const isProgress = (event: Event) => event.type === 'chain.indexed';
  const deadline = context.clock.elapsed() + PATIENCE;
  const record = async (batch: readonly Event[]) =>
    valuesOf(
      await transactAll(
        context,
        batch.map((event) => recording(context, event, backfill)),
        deadline,
      ),
    );
  const facts = await record(events.filter((event) => !isProgress(event)));
  const progress = await record(events.filter(isProgress));
  return events.flatMap((event) => (isProgress(event) ? progress : facts).splice(0, 1));
}

const recording = (context: Context, event: Event, backfill: boolean) =>
  onLedger(context, (ledger, tx) => {
    const result = applyEvent(ledger, event, backfill);
    if (result.status === 'recorded') tx.afterCommit(() => context.metrics.add('EventsRecorded'));
    if (result.status === 'conflict') tx.afterCommit(() => noteConflict(context, event, result));
    return result;
  });

function noteConflict(context: Context, event: Event, { message }: EventResult): void {
  context.metrics.add('ConflictingFacts');
  context.log.warn('A fact contradicts a recorded one', { event, difference: message });
}
