import { examineReply } from '../contract/maker-events.ts';
import type { SwapEvent } from '../rules/makers/facts.ts';
import { compareReplies, FIELD_OF, isTampered, type JudgedSwap, termsOfOffer } from '../rules/makers/swap.ts';
import { DEFAULT_POLICY } from '../rules/policy.ts';
import { type Encoded, encodeEvent, type FillwatchEvent, replyText } from './events.ts';
import type { Gate } from './gate.ts';
import type { Connection } from './http.ts';
import type { OwnMakers } from './own-makers.ts';
import type { Receipt } from './receipts.ts';
import { Recent } from './recent.ts';
import { Reporter, type ReporterOptions } from './reporter.ts';

/** Ten seconds' worth at 2,000 offers a second. Only hashes are kept of their transactions. */
const SWAPS_KEPT = 20_000;

export interface OwnSwap extends JudgedSwap {
  /** The gate had not heard the maker's settings, so its terms are the defaults. */
  guessed: boolean;
}

export interface Reported {
  receipt: Promise<Receipt>;
  /** The swap with that fact, if this client offered it. `conflict`: it has reported another reply already. */
  swap?: OwnSwap | 'conflict';
}

type Offered = Extract<SwapEvent, { type: 'swap.offered' }>;

/** A reporter that remembers what it has said of swaps and streams, so that the last look and the gate need not ask. */
export class VenueReporter extends Reporter {
  readonly #gate: Gate;
  readonly #makers: OwnMakers;
  /** `elsewhere`: this client does not know all of its facts, and only Fillwatch can judge it. */
  readonly #swaps = new Recent<OwnSwap | 'elsewhere'>(SWAPS_KEPT);

  constructor(connection: Connection, options: ReporterOptions, gate: Gate, makers: OwnMakers) {
    super(connection, options);
    this.#gate = gate;
    this.#makers = makers;
  }

  override report(event: FillwatchEvent): Promise<Receipt> {
    return this.follow(event).receipt;
  }

  follow(event: FillwatchEvent): Reported {
    let encoded: Encoded;
    try {
      encoded = encodeEvent(event);
    } catch {
      // Its receipt says what is wrong with it.
      return { receipt: super.report(event) };
    }
    const { read } = encoded;
    if (read.type === 'swap.offered') return { receipt: this.#offer(event, read) };
    const receipt = this.enqueue(event, encoded);
    if (read.type === 'stream.connected') this.#makers.connected(read.solverId, read.at, receipt);
    return { receipt, swap: 'swapId' in read ? this.#record(event, read, receipt) : undefined };
  }

  #offer(event: FillwatchEvent, { type, swapId, ...read }: Offered): Promise<Receipt> {
    const known = this.#swaps.get(swapId);
    const settings = this.#gate.lastLookSettings(read.solverId);
    const terms = termsOfOffer(read, settings ?? DEFAULT_POLICY.breaker);
    // A repeat must not contradict the first by naming a newer lease.
    const leased =
      typeof known === 'object' ? known.offer.streamId : this.#makers.leasedStream(read.solverId, terms.deadline);
    const streamId = read.streamId ?? leased;
    const receipt = super.report(Object.assign({}, event, { streamId }));
    if (known) return receipt;

    const offer = { recordedAt: this.#gate.now(), ...read, streamId };
    this.#swaps.set(swapId, { swapId, offer, guessed: !settings, ...terms });
    void receipt.then(({ status, reason }) => {
      const isAsKnown =
        status === 'dropped' || status === 'set_aside' || (status !== 'conflict' && reason === 'waiting');
      if (!isAsKnown) this.#swaps.set(swapId, 'elsewhere');
    });
    return receipt;
  }

  #record(event: FillwatchEvent, read: Exclude<SwapEvent, Offered>, receipt: Promise<Receipt>): Reported['swap'] {
    const { type, swapId, ...rest } = read;
    const swap = this.#swaps.get(swapId) ?? 'elsewhere';
    if (swap === 'elsewhere') {
      this.#swaps.set(swapId, swap);
      return undefined;
    }
    const fact = { recordedAt: this.#gate.now(), ...rest };
    if (event.type !== 'swap.submitted') {
      swap[FIELD_OF[type]] ??= fact;
      return swap;
    }
    const reply = Object.assign(fact, examineReply(replyText(event.transaction), swap.makerSigner ?? false));
    if (swap.submitted)
      return compareReplies(swap.submitted, reply, swap.makerSigner).status === 'duplicate' ? swap : 'conflict';
    swap.submitted = reply;
    if (isTampered(swap)) this.#makers.tampered(swap.offer.solverId, reply.at, receipt);
    return swap;
  }
}
