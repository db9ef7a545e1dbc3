import { CorruptItem, decode, type Kind } from './kind.ts';
import type { Store } from './store.ts';
import type { Item } from './table.ts';

/** Raises the alarm, and says which item an operator has to mend. */
export function noteDamage(store: Store, { key, message }: CorruptItem): void {
  store.metrics.add('DamagedItems');
  store.log.error('A stored item is damaged. Mend it with: fillwatch mend PK SK', { ...key, cause: message });
}

/** An item's value. A damaged one reads as its kind says, or else throws. */
export function readValue<Value extends Id, Id>(store: Store, kind: Kind<Value, Id>, item: Item | undefined) {
  const now = store.clock.now();
  try {
    return item && decode(kind, item, now);
  } catch (error) {
    if (!(error instanceof CorruptItem)) throw error;
    noteDamage(store, error);
    return inPlaceOf(error, kind, now);
  }
}

export function inPlaceOf<Value extends Id, Id>(damage: CorruptItem, kind: Kind<Value, Id>, now: number) {
  if (!kind.whenDamaged?.readsAs) throw damage;
  return kind.whenDamaged.readsAs(damage.key, now);
}

/** An item's value as it is stored. A damaged one throws, whatever its kind reads as. */
export const readStored = <Value extends Id, Id>(store: Store, kind: Kind<Value, Id>, item: Item | undefined) =>
  readValue<Value, Id>(store, { ...kind, whenDamaged: undefined }, item);

/** For the rare work that can do without an item which its other readers need. The alarm still rings. */
export function unlessDamaged<Value>(read: () => Value, onDamage?: (name: string) => void): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof CorruptItem)) throw error;
    onDamage?.(error.item);
    return undefined;
  }
}
