import { compareFacts, type Recorded, type Repeat } from '../facts.ts';
import { DAY, FOREVER, SECOND } from '../time.ts';
import type { StreamFact } from './facts.ts';

export interface Stream {
  solverId: string;
  streamId: string;
  /** The latest few of each type, latest first. */
  facts: readonly StreamFact[];
  recordedAt: number;
}

// The latest fact of a type decides whether a stream is live. The others tell a repeat from a late first report.
const FACTS_KEPT = 8;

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

/** When a stream that is no longer live ended. */
const endOf = (stream: Stream): number => liveUntil(stream) || (ofType(stream, 'stream.disconnected')[0]?.at ?? 0);

/**
 * When a swap on a leased stream gets no reply, the venue's server may have died before reporting it. The server is known
 * to have lived if, within the lease, it reports a disconnect or any fact dated from the deadline on. While that is in
 * doubt, this gives the lease's end.
 */
export function inDoubtUntil(stream: Stream, deadline: number): number | undefined {
  const lastBefore = (type: StreamFact['type']) => ofType(stream, type).find(({ at }) => at < deadline);
  const [connect, heartbeat] = [lastBefore('stream.connected'), lastBefore('stream.heartbeat')];
  if (connect?.leaseSeconds === undefined) return undefined;
  // So many heartbeats have followed that those around the deadline are no longer kept.
  if (!heartbeat && ofType(stream, 'stream.heartbeat').length === FACTS_KEPT) return undefined;
  const leaseEnd = Math.max(connect.at, heartbeat?.at ?? 0) + connect.leaseSeconds * SECOND;
  const showsLife = ({ type, at }: StreamFact) =>
    at <= leaseEnd && at >= (type === 'stream.disconnected' ? connect.at : deadline);
  return stream.facts.some(showsLife) ? undefined : leaseEnd;
}

/** What a maker's streams and its tampering add up to. It does not grow with the number of streams there have been. */
export interface Presence {
  solverId: string;
  hadStream: boolean;
  /** How many streams without a lease are live. */
  unleased: number;
  leases: readonly { streamId: string; until: number }[];
  /** The latest end of any other stream. */
  endedAt?: number;
  lastConnect?: Recorded<{ at: number }>;
  tamperedAt?: number;
  tamperedSwapId?: string;
}

// Only the lease that ends last decides whether a maker is live, so the shortest are dropped. One that was dropped
// returns with its next heartbeat.
const LEASES_KEPT = 64;
/** After so long without a stream, a solver is no longer taken for a maker. */
const GONE_AFTER = 28 * DAY;

export const newPresence = (solverId: string): Presence => ({ solverId, hadStream: false, unleased: 0, leases: [] });

export function withStream(presence: Presence, before: Stream, after: Stream, now: number): Presence {
  const until = liveUntil(after);
  const others = presence.leases.filter((lease) => lease.streamId !== after.streamId);
  const leases = others.filter((lease) => lease.until > now);
  if (until > now && until !== FOREVER) leases.push({ streamId: after.streamId, until });
  const lastRunOut = others.find((lease) => lease.until <= now)?.until ?? 0;
  return {
    ...presence,
    hadStream: presence.hadStream || after.facts.some(({ type }) => type !== 'stream.heartbeat'),
    // A presence that was damaged and mended has forgotten its streams.
    unleased: Math.max(0, presence.unleased + Number(until === FOREVER) - Number(liveUntil(before) === FOREVER)),
    leases: leases.sort((a, b) => b.until - a.until).slice(0, LEASES_KEPT),
    endedAt: Math.max(presence.endedAt ?? 0, lastRunOut, until > now ? 0 : endOf(after)) || undefined,
  };
}

/** A connect clears tampering if it is dated later, or dated the same and recorded later. */
export function withConnect(presence: Presence, at: number, now: number): Presence {
  const { lastConnect, tamperedAt = 0 } = presence;
  return {
    ...presence,
    lastConnect: lastConnect && lastConnect.at > at ? lastConnect : { at, recordedAt: now },
    ...(tamperedAt <= at && { tamperedAt: undefined, tamperedSwapId: undefined }),
  };
}

export function withTampering(presence: Presence, swapId: string, reply: Recorded<{ at: number }>): Presence {
  const { at, recordedAt } = reply;
  const { lastConnect: connect, tamperedAt = 0 } = presence;
  const cleared = connect && (connect.at > at || (connect.at === at && connect.recordedAt > recordedAt));
  return cleared || tamperedAt > at ? presence : { ...presence, tamperedAt: at, tamperedSwapId: swapId };
}

export interface StreamRestriction {
  hadStream: boolean;
  liveUntil: number;
  tampered: boolean;
  /** When its last stream ended, unless `liveUntil` says so. */
  endedAt?: number;
}

export function restrictionOfStreams({
  hadStream,
  unleased,
  leases,
  endedAt = 0,
  tamperedAt,
}: Presence): StreamRestriction {
  const liveUntil = unleased > 0 ? FOREVER : (leases[0]?.until ?? 0);
  return { hadStream, liveUntil, tampered: tamperedAt !== undefined, ...(endedAt > liveUntil && { endedAt }) };
}

/** When a maker's last stream ended, or will, if that is known. */
export const lastStreamEnd = ({ endedAt, liveUntil }: StreamRestriction): number | undefined =>
  endedAt ?? (liveUntil || undefined);

export const goneAt = (streams: StreamRestriction): number => (lastStreamEnd(streams) ?? FOREVER) + GONE_AFTER;

/** Whether it has had a stream in the last 28 days. */
export const hasStreamedLately = (streams: StreamRestriction | undefined, now: number): boolean =>
  streams?.hadStream === true && now < goneAt(streams);
