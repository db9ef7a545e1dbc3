import type { Restriction } from '../rules/selection/restriction.ts';
import { FOREVER } from '../rules/time.ts';

/** A tampered reply, or the connect that clears one, which the gate's snapshot may not show yet. */
interface News {
  tampered: boolean;
  at: number;
  answered: boolean;
}

interface Leased {
  streamId: string;
  connectedAt: number;
}

/** What this process knows of its makers before Fillwatch does, laid over the gate's snapshot. */
export class OwnMakers {
  /** The snapshot's restrictions, with all that is known here. */
  restrictions: ReadonlyMap<string, Restriction> = new Map();
  #snapshot: readonly Restriction[] = [];
  #confirmedAt = Number.NEGATIVE_INFINITY;
  /** Each maker's live streams, oldest first. */
  readonly #held = new Map<string, { lease: Leased | undefined }[]>();
  readonly #news = new Map<string, News>();

  /** Counts a stream of the maker as live, until the returned function is called. */
  hold(solverId: string, lease?: Leased): () => void {
    const stream = { lease };
    this.#held.set(solverId, [...(this.#held.get(solverId) ?? []), stream]);
    this.#index();
    return () => {
      const left = this.#held.get(solverId)?.filter((other) => other !== stream) ?? [];
      if (left.length > 0) this.#held.set(solverId, left);
      else this.#held.delete(solverId);
      this.#index();
    };
  }

  /** The newest leased stream that connected before the deadline. Naming a later one would make a replayed offer a conflict. */
  leasedStream(solverId: string, deadline: number): string | undefined {
    return this.#held.get(solverId)?.findLast(({ lease }) => lease && lease.connectedAt < deadline)?.lease?.streamId;
  }

  tampered(solverId: string, at: number, receipt: Promise<unknown>): void {
    if (at >= (this.#news.get(solverId)?.at ?? at)) this.#note(solverId, true, at, receipt);
  }

  connected(solverId: string, at: number, receipt: Promise<unknown>): void {
    if (!this.restrictions.get(solverId)?.streams?.tampered) return;
    // A snapshot does not say when the tampering was, so only a connect after the snapshot is sure to clear it.
    if (at >= (this.#news.get(solverId)?.at ?? this.#confirmedAt)) this.#note(solverId, false, at, receipt);
  }

  /**
   * Call it as a poll is sent, and call the function that it returns with the poll's answer. News that Fillwatch had
   * stored before the poll was sent is in that answer, and is then forgotten here.
   */
  polling(): (snapshot: readonly Restriction[], confirmedAt: number) => void {
    const reflected = [...this.#news].filter(([, news]) => news.answered);
    return (snapshot, confirmedAt) => {
      this.#confirmedAt = confirmedAt;
      if (snapshot === this.#snapshot && reflected.length === 0) return;
      for (const [solverId, news] of reflected) if (this.#news.get(solverId) === news) this.#news.delete(solverId);
      this.#snapshot = snapshot;
      this.#index();
    };
  }

  #note(solverId: string, tampered: boolean, at: number, receipt: Promise<unknown>): void {
    const news = { tampered, at, answered: false };
    this.#news.set(solverId, news);
    void receipt.then(() => {
      news.answered = true;
    });
    this.#index();
  }

  #index(): void {
    const restrictions = new Map(this.#snapshot.map((entry) => [entry.solverId, entry]));
    for (const id of this.#held.keys()) restrictions.set(id, withStreams(id, restrictions.get(id), LIVE));
    for (const [id, { tampered }] of this.#news)
      restrictions.set(id, withStreams(id, restrictions.get(id), { tampered }));
    this.restrictions = restrictions;
  }
}

export const LIVE = { hadStream: true, liveUntil: FOREVER, endedAt: undefined };

export const withStreams = (
  solverId: string,
  restriction: Restriction | undefined,
  known: Partial<Restriction['streams']>,
): Restriction => ({
  solverId,
  scopes: [],
  ...restriction,
  streams: { hadStream: false, liveUntil: 0, tampered: false, ...restriction?.streams, ...known },
});
