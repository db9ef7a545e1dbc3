// During a deployment, or after a rollback, this code meets items with fields that a later version added. Each object
// that is read keeps those under a symbol. A spread copies a symbol and JSON leaves it out, so they follow their object
// through the rules, reach no answer, and are written back with it.

const UNKNOWN = Symbol('fields of a later version');

type Fields = Record<string, unknown> & { [UNKNOWN]?: Record<string, unknown> };

const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;

/** Gives each object of `value` the fields that its counterpart in `data` has and that the schema dropped. */
export function rememberUnknown(data: unknown, value: unknown): void {
  if (data === value || !isObject(data) || !isObject(value) || Array.isArray(data) !== Array.isArray(value)) return;
  // A list that a codec unpacked has another length, and its entries are numbers.
  if (Array.isArray(data) && data.length !== value.length) return;
  for (const name of Object.keys(data)) {
    if (name in value) rememberUnknown(data[name], value[name]);
    else if (data[name] !== undefined) value[UNKNOWN] = { ...value[UNKNOWN], [name]: data[name] };
  }
}

/** Puts them back into `data`. Top-level ones come from `replaced`, in case the new value was built without a spread. */
export function restoreUnknown(value: unknown, data: unknown, replaced?: unknown): void {
  if (data === value || !isObject(data) || !isObject(value)) return;
  for (const name of Object.keys(data)) restoreUnknown(value[name], data[name]);
  const unknown = (isObject(replaced) ? replaced : value)[UNKNOWN];
  if (unknown) Object.assign(data, { ...unknown, ...data });
}
