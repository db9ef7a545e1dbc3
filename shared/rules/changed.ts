/**
 * The same as `{ ...value, ...fields }`, for the rules that run for every event. On Node 20 a literal that begins with a
 * spread gets a hidden class of its own, and whatever then reads or copies it is several times slower.
 */
export const changed = <Value extends object>(value: Value, fields: Partial<NoInfer<Value>>): Value =>
  Object.assign({}, value, fields);
