import type { Repeat } from '../facts.ts';
import type { Ledger } from '../ledger.ts';
import type { StreamEvent } from './facts.ts';
import { newPresence, repeatOfStreamFact, withConnect, withStream, withStreamFact } from './streams.ts';

/** Records a fact about a stream, unless it is a repeat. */
export function applyStreamEvent(ledger: Ledger, { solverId, streamId, ...fact }: StreamEvent): Repeat | undefined {
  const { now } = ledger;
  const before = ledger.stream(solverId, streamId) ?? { solverId, streamId, facts: [], recordedAt: now };
  const repeat = repeatOfStreamFact(before, fact);
  if (repeat) return repeat;

  const after = withStreamFact(before, fact, now);
  const presence = withStream(ledger.presence(solverId) ?? newPresence(solverId), before, after, now);
  ledger.putStream(after);
  ledger.putPresence(fact.type === 'stream.connected' ? withConnect(presence, fact.at, now) : presence);
  return undefined;
}
