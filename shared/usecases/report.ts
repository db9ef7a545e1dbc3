import { Refusal } from '../errors.ts';
import { applyEvent, type EventResult } from '../rules/apply.ts';
import type { Event } from '../rules/facts.ts';
import { MINUTE } from '../rules/time.ts';
import { transactAll, valuesOf } from '../store/transact.ts';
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

  const steps = events.map((event) =>
    onLedger(context, (ledger, tx) => {
      const result = applyEvent(ledger, event, backfill);
      if (result.status === 'recorded') tx.afterCommit(() => context.metrics.add('EventsRecorded'));
      if (result.status === 'conflict') tx.afterCommit(() => noteConflict(context, event, result));
      return result;
    }),
  );
  return valuesOf(await transactAll(context, steps));
}

function noteConflict(context: Context, event: Event, { message }: EventResult): void {
  context.metrics.add('ConflictingFacts');
  context.log.warn('A fact contradicts a recorded one', { event, difference: message });
}
