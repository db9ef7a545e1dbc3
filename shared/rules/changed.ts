/**
 * The same as `{ ...value, ...fields }`, for the rules that run for every event. On Node 20 a literal that begins with a
 * spread gets a hidden class of its own, and whatever then reads or copies it is several times slower. Orders, swaps and
 * scopes are large and change most often, so each has a faster function still, which names every field.
 */
export const changed = <Value extends object>(value: Value, fields: Partial<NoInfer<Value>>): Value =>
  Object.assign({}, value, fields);

/** An object that names every field of its type, even those that are absent, so that a copy cannot forget one. */
export type Whole<Value> = Value & Record<keyof Value, unknown>;
