import { unlessDamaged } from './damage.ts';
import { decode, encode, type Kind } from './kind.ts';
import type { Item } from './table.ts';

/** The item's whole value, if only its version, revision or expiry is damaged. */
export const unwrapped = <Value extends Id, Id>(kind: Kind<Value, Id>, item: Item): Value | undefined =>
  unlessDamaged(() => decode(kind, { ...item, v: 1, rev: 0, ttl: undefined }, 0));

/** `base`, with those of the damaged item's fields that are sound. `only` is for kinds whose fields depend on each other. */
export function salvaged<Value extends Id, Id>(
  kind: Kind<Value, Id>,
  { data }: Item,
  base: NoInfer<Value>,
  only?: readonly (keyof Value)[],
): Value {
  const fields = Object.entries(Object(data)).filter(([name]) => only?.includes(name as keyof Value) ?? true);
  return fields.reduce((value, [name, field]) => {
    const item = encode(kind, value, 0);
    return unwrapped(kind, { ...item, data: { ...Object(item.data), [name]: field } }) ?? value;
  }, base as Value);
}
