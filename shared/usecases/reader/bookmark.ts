import type { Block } from '../../outbound/chain-node.ts';
import { applyEvent } from '../../rules/apply.ts';
import { MINUTE, SECOND } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { chainProgress } from '../../store/kinds/chains.ts';
import { type Reader, readers } from '../../store/kinds/readers.ts';
import { newId } from '../../store/store.ts';
import { transact } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { onLedger } from '../ledger/ledger.ts';

const TRAIL = { length: 4, spacing: 20 * MINUTE };

/** Another run has moved the reader, or an operator has changed or stopped it. */
export class Overtaken extends Error {}

/** One run's hold on a reader. The place and the chain's progress move in one transaction, so neither passes the other. */
export class Bookmark {
  readonly #context: Context;
  reader: Reader;

  constructor(context: Context, reader: Reader) {
    this.#context = context;
    this.reader = reader;
  }

  async save(change: Partial<Reader>, along?: (tx: Tx) => void): Promise<void> {
    const [held, turn] = [this.reader, newId(this.#context)];
    this.reader = await transact(this.#context, (tx) => {
      const stored = tx.get(readers, held);
      // Its own new turn is there if a commit succeeded and was not heard to.
      if (!stored || (stored.turn !== held.turn && stored.turn !== turn)) throw new Overtaken();
      const next = { ...stored, ...change, turn };
      tx.put(readers, next);
      along?.(tx);
      return next;
    });
  }

  /** Every log up to this block is stored. */
  advanceTo(place: Block): Promise<void> {
    const { chain, trail } = this.reader;
    const isSpaced = place.at - (trail.at(-1)?.at ?? Number.NEGATIVE_INFINITY) >= TRAIL.spacing;
    return this.save(
      { place, trail: isSpaced ? [...trail, place].slice(-TRAIL.length) : trail },
      onLedger(this.#context, (ledger) => {
        // The next block may have been made in the same second.
        applyEvent(ledger, { type: 'chain.indexed', chain, at: Math.min(place.at - SECOND, ledger.now) });
      }),
    );
  }

  /** Goes back to a block that still stands or, without one, to an instant. Orders wait for the blocks after it again. */
  rewindTo(place: Block | undefined, at: number): Promise<void> {
    const trail = this.reader.trail.filter(({ number }) => place && number <= place.number);
    return this.save({ place, trail, startAt: at, seen: undefined }, (tx) => {
      const progress = tx.get(chainProgress, this.reader);
      if (progress) tx.put(chainProgress, { ...progress, indexedTo: Math.min(at - SECOND, progress.indexedTo ?? at) });
    });
  }
}
