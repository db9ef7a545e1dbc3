import { compareFacts, type Recorded, type Repeat } from './facts.ts';
import type { StreamFact } from './maker-facts.ts';
import { FOREVER, SECOND } from './time.ts';

export interface Stream {
  solverId: string;
  streamId: string;
  /** The latest few of each type, latest first. */
  facts: readonly StreamFact[];
  recordedAt: number;
}

/** What a maker's streams and its tampering add up to. It does not grow with the number of streams there have been. */
export interface Presence {
  solverId: string;
  hadStream: boolean;
  /** How many streams without a lease are live. */
  unleased: number;
  leases: readonly { streamId: string; until: number }[];
  lastConnect?: Recorded<{ at: number }>;
  tamperedAt?: number;
}

// Only the latest fact of a type decides anything. The others tell a repeat from a late first report.
const FACTS_KEPT = 8;
// The longest leases decide. One that is dropped returns with its next heartbeat.
const LEASES_KEPT = 64;

export const newPresence = (solverId: string): Presence => ({ solverId, hadStream: false, unleased: 0, leases: [] });

const ofType = (stream: Stream, type: StreamFact['type']) => stream.facts.filter((fact) => fact.type === type);

/** Why a fact is not a new one about this stream, if it is not. */
export function repeatOfStreamFact(stream: Stream, fact: StreamFact): Repeat | undefined {
  const known = ofType(stream, fact.type);
  const recorded = known.find((other) => other.at === fact.at);
  if (recorded) return compareFacts(`This ${fact.type}`, recorded, fact);
  const superseded = known.length === FACTS_KEPT && known.every((other) => other.at > fact.at);
  return superseded ? { status: 'duplicate' } : undefined;
}

export function withStreamFact(stream: Stream, fact: StreamFact, now: number): Stream {
  const latest = [...ofType(stream, fact.type), fact].sort((a, b) => b.at - a.at).slice(0, FACTS_KEPT);
  return {
    ...stream,
    facts: [...stream.facts.filter((other) => other.type !== fact.type), ...latest],
    recordedAt: now,
  };
}

/** A stream is live before this instant. */
export function liveUntil(stream: Stream): number {
  const [connect] = ofType(stream, 'stream.connected');
  const [disconnect] = ofType(stream, 'stream.disconnected');
  if (!connect || (disconnect && disconnect.at >= connect.at)) return 0;
  if (connect.leaseSeconds === undefined) return FOREVER;
  const [heartbeat] = ofType(stream, 'stream.heartbeat');
  return Math.max(connect.at, heartbeat?.at ?? 0) + connect.leaseSeconds * SECOND;
}

export function withStream(presence: Presence, before: Stream, after: Stream, now: number): Presence {
  const until = liveUntil(after);
  const leases = presence.leases.filter((lease) => lease.streamId !== after.streamId && lease.until > now);
  if (until > now && until !== FOREVER) leases.push({ streamId: after.streamId, until });
  return {
    ...presence,
    hadStream: presence.hadStream || after.facts.some(({ type }) => type !== 'stream.heartbeat'),
    unleased: presence.unleased + Number(until === FOREVER) - Number(liveUntil(before) === FOREVER),
    leases: leases.sort((a, b) => b.until - a.until).slice(0, LEASES_KEPT),
  };
}

/** A connect clears tampering if it is dated later, or dated the same and recorded later. */
export function withConnect(presence: Presence, at: number, now: number): Presence {
  const { lastConnect, tamperedAt } = presence;
  return {
    ...presence,
    lastConnect: lastConnect && lastConnect.at > at ? lastConnect : { at, recordedAt: now },
    tamperedAt: tamperedAt !== undefined && tamperedAt > at ? tamperedAt : undefined,
  };
}

export function withTampering(presence: Presence, { at, recordedAt }: Recorded<{ at: number }>): Presence {
  const { lastConnect: connect, tamperedAt = 0 } = presence;
  const cleared = connect && (connect.at > at || (connect.at === at && connect.recordedAt > recordedAt));
  return cleared ? presence : { ...presence, tamperedAt: Math.max(tamperedAt, at) };
}

export interface StreamRestriction {
  hadStream: boolean;
  liveUntil: number;
  tampered: boolean;
}

export const restrictionOfStreams = (presence: Presence): StreamRestriction => ({
  hadStream: presence.hadStream,
  liveUntil: presence.unleased > 0 ? FOREVER : (presence.leases[0]?.until ?? 0),
  tampered: presence.tamperedAt !== undefined,
});
