import type { MendAnswer } from '../../contract/mend.ts';
import { Refusal } from '../../errors.ts';
import { unlessDamaged } from '../../store/damage.ts';
import type { Tx } from '../../store/draft.ts';
import { CorruptItem, decode, nameOf, versionOf } from '../../store/kind.ts';
import { damagedCopies } from '../../store/kinds/damaged-copies.ts';
import { getItem } from '../../store/read.ts';
import { newTimedId } from '../../store/store.ts';
import { type Key, revisionOf } from '../../store/table.ts';
import { transact } from '../../store/transact.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context } from '../context.ts';
import { remedyFor } from './remedies.ts';

/** Replaces an item that cannot be read with what can still be known of it, or else removes it. It keeps a copy. */
export async function mend(context: Context, key: Key, operator: Operator): Promise<MendAnswer> {
  const remedy = remedyFor(key);
  const item = remedy && (await getItem(context, key));
  if (!remedy || !item) throw new Refusal(404, 'pk, sk: Fillwatch has no item with this key');
  const { kind, explanation } = remedy;
  const isSound = unlessDamaged(() => [decode(kind, item, context.clock.now())]);
  if (isSound) throw new Refusal(409, 'This item can be read, so there is nothing to mend.');
  if (Number.isInteger(item.v) && item.v > versionOf(kind)) {
    throw new Refusal(409, 'A later Fillwatch wrote this item, and mending would lose it. Deploy that version.');
  }

  const value = await remedy.rebuild?.(context, item).catch(mendThatFirst);
  const result = value ? 'rebuilt' : 'removed';

  const replace = (tx: Tx): MendAnswer => {
    if (revisionOf(tx.discardDamaged(kind, key)) !== revisionOf(item)) {
      throw new Refusal(409, 'This item has just changed. It may have been mended already.');
    }
    if (value) {
      tx.create(kind, value);
      remedy.alsoWrite?.(tx, value);
    }
    const copy = { id: newTimedId(context, tx.now), at: tx.now, item };
    tx.create(damagedCopies, copy);
    const done = { item: nameOf(key), result, copy: nameOf(damagedCopies.key(copy)) } as const;
    audit(context, tx, operator, 'item.mend', done);
    return { ...done, explanation };
  };
  return transact(context, replace).catch(mendThatFirst);
}

function mendThatFirst(error: unknown): never {
  throw error instanceof CorruptItem
    ? new Refusal(409, `Mend ${error.item} first: mending this item needs it.`)
    : error;
}
