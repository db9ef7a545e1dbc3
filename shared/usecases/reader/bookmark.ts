import type { Block } from '../../outbound/chain-node.ts';
import { applyEvent } from '../../rules/apply.ts';
import { SECOND } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { chainProgress, notPast } from '../../store/kinds/chains.ts';
import { type Reader, readers } from '../../store/kinds/readers.ts';
import { newId } from '../../store/store.ts';
import { transact } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { onLedger } from '../ledger/ledger.ts';

/** Another run has moved the reader, or an operator has changed or stopped it. */
export class Overtaken extends Error {}

/** One run's hold on a reader. The place and the chain's progress move in one transaction, so neither passes the other. */
export class Bookmark {
  readonly #context: Context;
  /** As it is stored, with what the run has noted since. */
  reader: Reader;

  constructor(context: Context, reader: Reader) {
    this.#context = context;
    this.reader = reader;
  }

  /** The change is stored by the next `save`. */
  note(change: Partial<Reader>): void {
    this.reader = { ...this.reader, ...change };
  }

  async save(change: Partial<Reader>, along?: (tx: Tx) => void): Promise<void> {
    const next = { ...this.reader, ...change, turn: newId(this.#context) };
    await transact(this.#context, (tx) => {
      const stored = tx.get(readers, next);
      // If an earlier attempt was committed but its answer was lost, the stored turn is already this save's.
      if (stored?.turn !== this.reader.turn && stored?.turn !== next.turn) throw new Overtaken();
      tx.put(readers, next);
      along?.(tx);
    });
    this.reader = next;
  }

  /** Every log up to this block is stored. */
  advanceTo(place: Block): Promise<void> {
    const { chain } = this.reader;
    return this.save(
      { place },
      onLedger(this.#context, (ledger, tx) => {
        // The next block may have been made in the same second.
        const at = Math.min(place.at - SECOND, ledger.now);
        applyEvent(ledger, { type: 'chain.indexed', chain, at });
        const progress = tx.get(chainProgress, { chain });
        if (progress && at > (progress.readTo ?? 0)) tx.put(chainProgress, { ...progress, readTo: at });
      }),
    );
  }

  /** Begins at this block. The fills of orders that were opened before it will not be found. */
  startFrom(place: Block): Promise<void> {
    return this.save({ place }, (tx) => {
      const progress = tx.get(chainProgress, this.reader);
      if (progress && place.number > 0 && place.at > this.reader.startAt) {
        tx.put(chainProgress, { ...progress, readFrom: Math.max(place.at, progress.readFrom ?? 0) });
      }
    });
  }

  /** Goes back to a block that still stands or, without one, to an instant. Orders wait for the blocks after it again. */
  rewindTo(place: Block | undefined, at: number): Promise<void> {
    const trail = this.reader.trail.filter(({ number }) => place && number <= place.number);
    return this.save({ place, trail, startAt: at, seen: undefined }, (tx) => {
      const progress = tx.get(chainProgress, this.reader);
      if (progress) tx.put(chainProgress, { ...progress, ...notPast(progress, at - SECOND) });
    });
  }
}
