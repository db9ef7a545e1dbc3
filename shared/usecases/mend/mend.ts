import type { MendAnswer } from '../../contract/mend.ts';
import { Refusal } from '../../errors.ts';
import { unlessDamaged } from '../../store/damage.ts';
import { CorruptItem, decode, nameOf, versionOf } from '../../store/kind.ts';
import { damagedCopies } from '../../store/kinds/damaged-copies.ts';
import { getItems } from '../../store/read.ts';
import { unwrapped } from '../../store/salvage.ts';
import { newTimedId } from '../../store/store.ts';
import { type Key, keyText, revisionOf } from '../../store/table.ts';
import { transact } from '../../store/transact.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context } from '../context.ts';
import { onLedger } from '../ledger/ledger.ts';
import { remedyFor } from './remedies.ts';

const RESTORED = 'Its contents were sound, and nothing is lost.';

/**
 * Replaces an item that cannot be read with what can still be known of it, or else removes it. The replacement is worked
 * out before the transaction: it cannot go stale meanwhile, since any such change would have to read the damaged item.
 */
export async function mend(context: Context, key: Key, operator: Operator): Promise<MendAnswer> {
  const remedy = remedyFor(key);
  const item = remedy && (await getItems(context, [key])).get(keyText(key));
  if (!remedy || !item) throw new Refusal(404, 'pk, sk: Fillwatch has no item with this key');
  const { kind } = remedy;
  const isSound = unlessDamaged(() => [decode(kind, item, context.clock.now())]);
  if (isSound) throw new Refusal(409, 'This item can be read, so there is nothing to mend.');
  if (Number.isInteger(item.v) && item.v > versionOf(kind)) {
    throw new Refusal(409, 'A later Fillwatch wrote this item, and mending would lose it. Deploy that version.');
  }

  const whole = unwrapped(kind, item);
  const value = whole ?? (await remedy.rebuild?.(context, item).catch(mendThatFirst));
  const result = whole ? 'restored' : value ? 'rebuilt' : 'removed';
  const replace = onLedger(context, (ledger, tx): MendAnswer => {
    if (revisionOf(tx.discardDamaged(kind, key)) !== revisionOf(item)) {
      throw new Refusal(409, 'This item has just changed. It may have been mended already.');
    }
    if (value) tx.create(kind, value);
    if (value && !whole) remedy.follow?.(tx, value);
    if (!value) remedy.forget?.(ledger, tx, item);
    const copy = { id: newTimedId(context, tx.now), at: tx.now, item };
    tx.create(damagedCopies, copy);
    const done = { item: nameOf(key), result, copy: nameOf(damagedCopies.key(copy)) } as const;
    audit(context, tx, operator, 'item.mend', done);
    return { ...done, explanation: whole ? RESTORED : remedy.explanation };
  });
  return transact(context, replace).catch(mendThatFirst);
}

function mendThatFirst(error: unknown): never {
  throw error instanceof CorruptItem
    ? new Refusal(409, `Mend ${error.item} first: mending this item needs it.`)
    : error;
}
