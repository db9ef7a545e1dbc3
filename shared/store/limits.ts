import { type Action, type Key, keyOf, keyText, MAX_ACTIONS, MAX_KEYS } from './table.ts';

// DynamoDB's limits. The embedded table enforces them too, so that nothing works locally and fails on AWS.
const MAX_ITEM_BYTES = 400 * 1024;
const MAX_TRANSACTION_BYTES = 4 * 1024 * 1024;
const MAX_PARTITION_KEY_BYTES = 2048;
const MAX_SORT_KEY_BYTES = 1024;

/** The size that DynamoDB bills a value at. */
export function sizeOf(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  if (typeof value === 'number') return Math.ceil(String(Math.abs(value)).replace(/^[0.]+|\.|0+$/g, '').length / 2) + 1;
  if (typeof value !== 'object' || value === null) return 1;
  const named = !Array.isArray(value);
  let size = 3;
  for (const [name, field] of Object.entries(value)) {
    if (field !== undefined) size += 1 + (named ? Buffer.byteLength(name) : 0) + sizeOf(field);
  }
  return size;
}

export function checkKeys(keys: readonly Key[], most = MAX_KEYS): void {
  if (keys.length === 0 || keys.length > most) throw new RangeError(`A call takes 1 to ${most} items`);
  if (new Set(keys.map(keyText)).size < keys.length) throw new RangeError('A call may name an item only once');
  const fits = (text: string, bytes: number) => text !== '' && Buffer.byteLength(text) <= bytes;
  if (!keys.every(({ pk, sk }) => fits(pk, MAX_PARTITION_KEY_BYTES) && fits(sk, MAX_SORT_KEY_BYTES))) {
    throw new RangeError('A key is empty or too long');
  }
}

export function checkActions(actions: readonly Action[]): void {
  checkKeys(actions.map(keyOf), MAX_ACTIONS);
  const sizes = actions.map((action) => ('put' in action ? sizeOf(action.put) : 0));
  if (sizes.some((size) => size > MAX_ITEM_BYTES)) throw new RangeError('An item is larger than 400 KB');
  if (sizes.reduce((sum, size) => sum + size) > MAX_TRANSACTION_BYTES) {
    throw new RangeError('A transaction is larger than 4 MB');
  }
}
