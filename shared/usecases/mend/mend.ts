import type { MendAnswer } from '../../contract/mend.ts';
import { Refusal } from '../../errors.ts';
import type { Scope } from '../../rules/scopes/scope.ts';
import { unlessDamaged } from '../../store/damage.ts';
import type { Tx } from '../../store/draft.ts';
import * as everyKind from '../../store/every-kind.ts';
import { CorruptItem, decode, type Kind, nameOf, versionOf } from '../../store/kind.ts';
import { damagedCopies } from '../../store/kinds/damaged-copies.ts';
import { SCOPE_PREFIX } from '../../store/kinds/scopes.ts';
import { getItem } from '../../store/read.ts';
import { newTimedId } from '../../store/store.ts';
import { type Key, revisionOf } from '../../store/table.ts';
import { transact } from '../../store/transact.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context } from '../context.ts';
import { changeRestriction, withScope } from '../ledger/restrict.ts';
import { REMEDIES } from './rebuild.ts';

const REMOVED = 'If it was a key, a reader, an endpoint or a stream, add or connect that again.';

export const KINDS = Object.values(everyKind).filter((value) => Object.hasOwn(Object(value), 'schema')) as Kind<
  object,
  object
>[];

/** The kind whose keys look like this one, as shown by the key that it makes of an id with `*` for every field. */
export function kindOf({ pk, sk }: Key): Kind<object, object> | undefined {
  const fits = (text: string, model: string) =>
    model.includes('*') ? text.startsWith(model.split('*')[0] as string) : text === model;
  return KINDS.find((kind) => {
    const model = kind.key(new Proxy({}, { get: () => '*' }));
    return fits(pk, model.pk) && fits(sk, model.sk);
  });
}

/** Replaces an item that cannot be read with what can still be known of it, or else removes it. It keeps a copy. */
export async function mend(context: Context, key: Key, operator: Operator): Promise<MendAnswer> {
  const kind = kindOf(key);
  const item = kind && (await getItem(context, key));
  if (!kind || !item) throw new Refusal(404, 'pk, sk: Fillwatch has no item with this key');
  const isSound = unlessDamaged(() => [decode(kind, item, context.clock.now())]);
  if (isSound) throw new Refusal(409, 'This item can be read, so there is nothing to mend.');
  if (Number.isInteger(item.v) && item.v > versionOf(kind)) {
    throw new Refusal(409, 'A later Fillwatch wrote this item, and mending would lose it. Deploy that version.');
  }

  const remedy = REMEDIES.get(kind);
  const value = await remedy?.rebuild(context, item).catch(mendThatFirst);
  const result = value ? 'rebuilt' : 'removed';

  const replace = (tx: Tx): MendAnswer => {
    if (revisionOf(tx.discardDamaged(kind, key)) !== revisionOf(item)) {
      throw new Refusal(409, 'This item has just changed. It may have been mended already.');
    }
    if (value) tx.create(kind, value);
    const scope = key.sk.startsWith(SCOPE_PREFIX) ? (value as Scope) : undefined;
    if (scope) changeRestriction(tx, scope.solverId, withScope(scope.key, scope));
    const copy = { id: newTimedId(context, tx.now), at: tx.now, item };
    tx.create(damagedCopies, copy);
    const done = { item: nameOf(key), result, copy: nameOf(damagedCopies.key(copy)) } as const;
    audit(context, tx, operator, 'item.mend', done);
    return { ...done, explanation: remedy?.explanation ?? REMOVED };
  };
  return transact(context, replace).catch(mendThatFirst);
}

function mendThatFirst(error: unknown): never {
  throw error instanceof CorruptItem
    ? new Refusal(409, `Mend ${error.item} first: mending this item needs it.`)
    : error;
}
