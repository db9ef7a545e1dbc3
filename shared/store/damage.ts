import { CorruptItem, decode, type Kind } from './kind.ts';
import type { Store } from './store.ts';
import type { Item } from './table.ts';

/** Raises the alarm, and says which item an operator has to mend. */
export function noteDamage(store: Store, { key, message }: CorruptItem): void {
  store.metrics.add('DamagedItems');
  store.log?.error('A stored item is damaged. Mend it with: fillwatch mend PK SK', { ...key, cause: message });
}

/** An item's value for a reader that changes nothing. A damaged one gives its kind's stand-in, or else throws. */
export function readValue<Value extends Id, Id>(store: Store, kind: Kind<Value, Id>, item: Item | undefined) {
  try {
    return item && decode(kind, item, store.clock.now());
  } catch (error) {
    if (!(error instanceof CorruptItem)) throw error;
    noteDamage(store, error);
    if (!kind.standIn) throw error;
    return kind.standIn(error.key);
  }
}

/** The same for one of many, where a damaged item is left out so that the others can be shown. */
export function readable<Value extends Id, Id>(
  store: Store,
  kind: Kind<Value, Id>,
  item: Item | undefined,
  onDamage?: (name: string) => void,
): Value | undefined {
  try {
    return readValue(store, kind, item);
  } catch (error) {
    if (!(error instanceof CorruptItem)) throw error;
    onDamage?.(error.item);
    return undefined;
  }
}
