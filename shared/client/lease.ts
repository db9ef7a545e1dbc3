import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../rules/time.ts';
import { type Id, knownSolverId } from './auction.ts';
import { encodeEvent } from './events.ts';
import type { Gate } from './gate.ts';
import type { OwnMakers } from './own-makers.ts';
import type { Receipt } from './receipts.ts';
import type { Reporter } from './reporter.ts';

export interface LeaseOptions {
  solverId: Id;
  /** Default: a random one. Two connections must not share an id. */
  streamId?: Id;
  /** How long the stream outlives this process. Default 30. */
  leaseSeconds?: number;
}

export interface Lease {
  /** The receipt of `stream.connected`. */
  connected: Promise<Receipt>;
  /** Stops the heartbeats and reports `stream.disconnected`, once. */
  end(): Promise<Receipt>;
}

/** One heartbeat may be lost, and the next be slow, without the lease running out. */
const BEATS_A_LEASE = 3;

/** Reports a maker's stream as connected, and keeps it live until `end`. It throws if an option is malformed. */
export function keepLease(reporter: Reporter, gate: Gate, makers: OwnMakers, options: LeaseOptions): Lease {
  const { solverId, streamId = randomUUID() } = options;
  const leaseSeconds = options.leaseSeconds ?? 30;
  const connectedAt = gate.now();
  // A disconnect dated before its connect would leave the stream live, so a clock that steps back is not followed.
  const stream = () => ({ solverId, streamId, at: new Date(Math.max(connectedAt, gate.now())) });
  const connect = { type: 'stream.connected', solverId, streamId, at: new Date(connectedAt), leaseSeconds } as const;
  encodeEvent(connect);

  const release = makers.hold(knownSolverId(solverId), { streamId: String(streamId), connectedAt });
  const connected = reporter.report(connect);
  const stop = new AbortController();
  const interval = () => sleep((leaseSeconds * SECOND) / BEATS_A_LEASE, true, { ref: false, signal: stop.signal });

  async function beat(): Promise<void> {
    // Waiting for each receipt keeps an outage from filling the buffer with heartbeats.
    let [{ status }] = await Promise.all([connected, interval()]);
    while (!stop.signal.aborted) {
      // The same connect again: a newly dated one would clear the maker's tampering.
      const again = status === 'dropped' ? reporter.report(connect) : { status };
      const heartbeat = reporter.report({ type: 'stream.heartbeat', ...stream() });
      [{ status }] = await Promise.all([again, heartbeat, interval()]);
    }
  }
  // It rejects only when the lease is ended.
  beat().catch(() => {});

  let ended: Promise<Receipt> | undefined;
  return {
    connected,
    end() {
      stop.abort();
      release();
      ended ??= reporter.report({ type: 'stream.disconnected', ...stream() });
      return ended;
    },
  };
}
