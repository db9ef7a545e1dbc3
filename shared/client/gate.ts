import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { parse } from '../contract/parse.ts';
import { narrowScopes } from '../rules/ids.ts';
import { type MakerStatus, makerStatus } from '../rules/makers/status.ts';
import type { LastLookSettings } from '../rules/makers/swap.ts';
import type { Restriction } from '../rules/selection/restriction.ts';
import {
  chainsInBlackout,
  givesWay,
  type Selection,
  type SkipReason,
  select,
  skipReason,
} from '../rules/selection/selection.ts';
import { SECOND } from '../rules/time.ts';
import { type AuctionInput, type Id, knownChain, knownSolverId, readAuction, segmentIfAny } from './auction.ts';
import { LONGEST_BACKOFF, timerMs } from './backoff.ts';
import { asFillwatchError, FillwatchError, notify, refusing, WRONG_KEY_OR_PATH, warn } from './error.ts';
import type { Connection } from './http.ts';
import { LIVE, OwnMakers, withStreams } from './own-makers.ts';
import { ServerClock } from './server-clock.ts';
import { type Snapshot, snapshotOf } from './snapshot.ts';

export interface GateOptions {
  /** The wait between two polls. Default 1 s. */
  pollMs?: number;
  /** Unix milliseconds. Default: this machine's clock, corrected if it disagrees with the server's. */
  now?: () => number;
  /** Hears of every failed poll. Default: a process warning when an outage begins. */
  onPollError?: (error: FillwatchError, failures: number) => void;
}

const POLL_TIMEOUT = 5 * SECOND;
/** After an outage, heartbeats wait out their reporters' backoff while polls already succeed. */
const RECOVERY = 2 * LONGEST_BACKOFF;

const settings = z.object({ pollMs: timerMs.default(SECOND) });

/** Selection and the maker gate in the caller's process: the server's rules, on a polled copy of its restrictions. */
export class Gate {
  readonly #connection: Connection;
  readonly #pollMs: number;
  readonly #clock: ServerClock;
  readonly #onPollError: NonNullable<GateOptions['onPollError']>;
  readonly #stop = new AbortController();
  readonly #makers: OwnMakers;
  #started: Promise<void> | undefined;
  #snapshot: Snapshot | undefined;
  #polls = { sent: 0, applied: 0, failures: 0 };
  #confirmedAt = Number.NEGATIVE_INFINITY;
  /** The instant at which leases are judged. */
  #knownAt = 0;
  #recoveredAt = 0;

  constructor(connection: Connection, options: GateOptions = {}, makers = new OwnMakers()) {
    this.#makers = makers;
    this.#connection = connection;
    this.#pollMs = refusing(() => parse(settings, options, 'options')).pollMs;
    this.#clock = new ServerClock(options.now);
    this.#onPollError =
      options.onPollError ?? ((error, failures) => failures === 1 && warn(`The gate is going stale: ${error.message}`));
  }

  /**
   * Starts polling, and waits for the first poll. It rejects if the URL or the key is wrong. If Fillwatch is only down it
   * resolves, since quoting must not depend on it: until a poll succeeds, nobody is benched.
   */
  start(): Promise<void> {
    this.#started ??= this.#poll().then((error) => {
      if (!error || error.transient || !WRONG_KEY_OR_PATH.includes(error.status ?? 0))
        return void this.#keepPolling(error);
      this.#started = undefined;
      throw error;
    });
    return this.#started;
  }

  /** Stops polling. The last snapshot goes on answering. */
  stop(): void {
    this.#stop.abort();
  }

  /** How long ago the snapshot was last known to be current. Infinity before the first. */
  get ageMs(): number {
    return Math.max(0, this.now() - this.#confirmedAt);
  }

  /** Whether the latest poll failed. */
  get failing(): boolean {
    return this.#polls.failures > 0;
  }

  /** Fillwatch's time, in Unix milliseconds. */
  now(): number {
    return this.#clock.now();
  }

  /** What `POST /api/v1/select` would answer. It throws where that would answer 400. */
  select(auction: AuctionInput): Selection {
    const [restrictions, blackouts] = [this.#current(), this.#snapshot?.blackouts ?? []];
    return select(readAuction(auction), { restrictions, blackouts, now: this.now(), knownAt: this.#knownAt });
  }

  /** Why selection would skip this solver's quote to these chains, in this segment, whoever else quotes, if it would. */
  skipReason(solverId: Id, destinationChains: readonly Id[], segment?: string | null): SkipReason | undefined {
    const restriction = this.#current().get(knownSolverId(solverId));
    const scopes = narrowScopes(destinationChains.map(knownChain), segmentIfAny(segment));
    return restriction && skipReason(restriction, scopes, this.now(), this.#knownAt);
  }

  /** Whether selection would skip its quote to these chains as `overdue`, if that leaves another. */
  givesWay(solverId: Id, destinationChains: readonly Id[]): boolean {
    return givesWay(this.#current().get(knownSolverId(solverId)), destinationChains.map(knownChain), this.now());
  }

  /** The chains with an announced blackout, in CAIP-2. A venue may want to stop quoting to them. */
  blackouts(): string[] {
    this.#current();
    return chainsInBlackout(this.#snapshot?.blackouts ?? [], this.now());
  }

  /** What `GET /api/v1/makers/{solverId}` would answer, with `suspendedUntil` in Unix milliseconds. */
  maker(solverId: Id): Readonly<MakerStatus> {
    const id = knownSolverId(solverId);
    const restriction = this.#current().get(id);
    return makerStatus(this.#snapshot ? restriction : withStreams(id, restriction, LIVE), this.now(), this.#knownAt);
  }

  /**
   * Says that this process has a live stream of the maker, until the returned function is called. The gate then needs
   * no word from Fillwatch to know it: not in the second after the connect, and not while heartbeats cannot get through.
   */
  hold(solverId: Id): () => void {
    return this.#makers.hold(knownSolverId(solverId));
  }

  /** The maker's own time-out and signer. Nothing until a poll has succeeded. */
  lastLookSettings(solverId: Id): LastLookSettings | undefined {
    const lastLook = this.#snapshot?.lastLook;
    return lastLook?.makers.get(knownSolverId(solverId)) ?? lastLook?.others;
  }

  /** Polls now. Afterwards the gate reflects every request that was answered before the call. */
  async refresh(): Promise<void> {
    const [known, turn, sent] = [this.#snapshot, ++this.#polls.sent, performance.now()];
    const request = { etag: known?.etag, timeoutMs: POLL_TIMEOUT, signal: this.#stop.signal };
    const [sentAt, polled] = [this.now(), this.#makers.polling()];
    const { status, headers, answer } = await this.#connection.attempt('GET', '/api/v1/restrictions', request);
    const snapshot = status === 304 && known ? known : snapshotOf(answer, headers, this.#connection.url);
    if (turn < this.#polls.applied) return;

    const before = this.now();
    this.#clock.observe(headers.get('date'), performance.now() - sent);
    // The server read its table at some point after the request left. A heartbeat may have landed since.
    const confirmedAt = sentAt + (this.now() - before);
    if (this.#polls.failures > 0 && confirmedAt - this.#confirmedAt > LONGEST_BACKOFF) {
      this.#recoveredAt = confirmedAt + RECOVERY;
    }
    if (confirmedAt >= this.#recoveredAt) this.#knownAt = confirmedAt;
    this.#confirmedAt = confirmedAt;
    this.#polls = { ...this.#polls, applied: turn, failures: 0 };
    this.#snapshot = snapshot;
    polled(snapshot.restrictions, confirmedAt);
  }

  /** A gate that nobody started would let everyone through for ever, and never say so. */
  #current(): ReadonlyMap<string, Restriction> {
    if (!this.#started && !this.#snapshot)
      throw new FillwatchError('The gate has not been started: call gate.start()', { code: 'invalid' });
    return this.#makers.restrictions;
  }

  async #poll(): Promise<FillwatchError | undefined> {
    try {
      await this.refresh();
      return undefined;
    } catch (caught) {
      if (this.#stop.signal.aborted) return undefined;
      const error = asFillwatchError(caught);
      notify(this.#onPollError, error, ++this.#polls.failures);
      return error;
    }
  }

  async #keepPolling(firstError: FillwatchError | undefined): Promise<void> {
    const { signal } = this.#stop;
    for (let error = firstError; !signal.aborted; error = await this.#poll()) {
      const wait = Math.max(this.#pollMs, error?.retryAfterMs ?? 0);
      // Polling is no reason for a process to stay alive. The sleep rejects only when the gate is stopped.
      await sleep(wait, undefined, { ref: false, signal }).catch(() => {});
    }
  }
}
