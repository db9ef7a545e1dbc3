import { readable } from '../store/damage.ts';
import type { Kind } from '../store/kind.ts';
import { getItems } from '../store/read.ts';
import type { Store } from '../store/store.ts';

/** Those of these items that exist and can be read, in any order. */
export async function getUndamaged<Value extends Id, Id>(
  store: Store,
  kind: Kind<Value, Id>,
  ids: readonly NoInfer<Id>[],
): Promise<Value[]> {
  const items = await getItems(store, ids.map(kind.key));
  return [...items.values()].map((item) => readable(store, kind, item)).filter((value) => value !== undefined);
}
