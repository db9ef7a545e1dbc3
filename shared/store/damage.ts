import { CorruptItem, decode, type Kind } from './kind.ts';
import type { Store } from './store.ts';
import type { Item } from './table.ts';

/** Raises the alarm, and says which item an operator has to mend. */
export function noteDamage(store: Store, { key, message }: CorruptItem): void {
  store.metrics.add('DamagedItems');
  store.log.error('A stored item is damaged. Mend it with: fillwatch mend PK SK', { ...key, cause: message });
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

/** For what a reader can do without. The store has raised the alarm by the time that this sees the error. */
export function unlessDamaged<Value>(read: () => Value, onDamage?: (name: string) => void): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof CorruptItem)) throw error;
    onDamage?.(error.item);
    return undefined;
  }
}

/** The value of one item among many, where a damaged one is left out so that the others can be shown. */
export const readable = <Value extends Id, Id>(
  store: Store,
  kind: Kind<Value, Id>,
  item: Item | undefined,
  onDamage?: (name: string) => void,
): Value | undefined => unlessDamaged(() => readValue(store, kind, item), onDamage);
