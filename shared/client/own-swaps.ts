import { examineReply } from '../contract/maker-events.ts';
import { Recent } from '../recent.ts';
import type { SwapEvent } from '../rules/makers/facts.ts';
import {
  compareReplies,
  FIELD_OF,
  isTampered,
  type JudgedSwap,
  type LastLookSettings,
  termsOfOffer,
} from '../rules/makers/swap.ts';
import type { Encoded } from './events.ts';
import type { Gate } from './gate.ts';
import type { OwnMakers } from './own-makers.ts';
import type { Receipt } from './receipts.ts';

/** Ten seconds' worth at 2,000 offers a second. Only hashes are kept of their transactions. */
const SWAPS_KEPT = 20_000;
/** Stands in for settings that no poll has brought yet. No policy allows a shorter time-out. */
const UNHEARD: LastLookSettings = { swapTimeoutSeconds: 1, makerSigner: false };

export interface OwnSwap extends JudgedSwap {
  /** Whether its deadline and signer are the maker's own. If not, every signature of its reply is checked. */
  hasSettings: boolean;
}

type Offered = Extract<SwapEvent, { type: 'swap.offered' }>;

/** Remembers what this client has reported of swaps and streams, so that the last look and the gate need not ask. */
export class OwnSwaps {
  readonly #gate: Gate;
  readonly #makers: OwnMakers;
  /** `elsewhere`: this client does not know all of its facts, and only Fillwatch can judge it. */
  readonly #swaps = new Recent<OwnSwap | 'elsewhere'>(SWAPS_KEPT);
  readonly #replies = new WeakMap<Promise<Receipt>, OwnSwap | 'conflict'>();

  constructor(gate: Gate, makers: OwnMakers) {
    this.#gate = gate;
    this.#makers = makers;
  }

  /** Hears of an event that is being reported, and gives it back as it is to be sent. */
  note(encoded: Encoded, receipt: Promise<Receipt>): Encoded {
    const { read } = encoded;
    if (read.type === 'swap.offered') return this.#offered(encoded, read, receipt);
    if (read.type === 'stream.connected') this.#makers.connected(read.solverId, read.at, receipt);
    if ('swapId' in read) this.#followed(encoded, read, receipt);
    return encoded;
  }

  /** The swap of the reply that has this receipt, if this client offered it. `conflict`: it has another reply already. */
  swapOf(receipt: Promise<Receipt>): OwnSwap | 'conflict' | undefined {
    return this.#replies.get(receipt);
  }

  #offered(encoded: Encoded, { type, swapId, ...read }: Offered, receipt: Promise<Receipt>): Encoded {
    const known = this.#swaps.get(swapId);
    const terms = this.#termsOf(read);
    // A repeat must not contradict the first by naming a newer lease.
    const leased =
      typeof known === 'object' ? known.offer.streamId : this.#makers.leasedStream(read.solverId, terms.deadline);
    const streamId = read.streamId ?? leased;
    if (!known) {
      this.#swaps.set(swapId, { swapId, offer: { recordedAt: this.#gate.now(), ...read, streamId }, ...terms });
      void receipt.then(({ status, reason }) => {
        const isAsKnown = status === 'dropped' || (status !== 'conflict' && reason === 'waiting');
        if (!isAsKnown) this.#swaps.set(swapId, 'elsewhere');
      });
    }
    const bytes = encoded.bytes + Buffer.byteLength(JSON.stringify({ streamId }));
    return { ...encoded, event: { ...encoded.event, streamId }, bytes };
  }

  #termsOf(offer: Omit<Offered, 'type' | 'swapId'>) {
    const settings = this.#gate.lastLookSettings(offer.solverId);
    return { ...termsOfOffer(offer, settings ?? UNHEARD), hasSettings: settings !== undefined };
  }

  #followed({ event }: Encoded, read: Exclude<SwapEvent, Offered>, receipt: Promise<Receipt>): void {
    const { type, swapId, ...rest } = read;
    const swap = this.#swaps.get(swapId) ?? 'elsewhere';
    if (swap === 'elsewhere') {
      this.#swaps.set(swapId, swap);
      return;
    }
    const fact = { recordedAt: this.#gate.now(), ...rest };
    if (type !== 'swap.submitted') {
      swap[FIELD_OF[type]] ??= fact;
      return;
    }

    if (!swap.hasSettings) Object.assign(swap, this.#termsOf(swap.offer));
    // Whether a second reply repeats this one depends on whose signature counts.
    if (!swap.hasSettings) this.#swaps.set(swapId, 'elsewhere');
    const signer = swap.hasSettings ? (swap.makerSigner ?? false) : undefined;
    const reply = Object.assign(fact, examineReply(event.transaction, signer));
    const repeat = swap.submitted && compareReplies(swap.submitted, reply, swap.makerSigner);
    this.#replies.set(receipt, repeat && repeat.status !== 'duplicate' ? 'conflict' : swap);
    if (repeat) return;
    swap.submitted = reply;
    if (isTampered(swap)) this.#makers.tampered(swap.offer.solverId, reply.at, receipt);
  }
}
