import type { Kind } from './kind.ts';
import { type Scan, scan, sortKeyOf, valuesAt } from './read.ts';
import type { Store } from './store.ts';

export interface PageRequest {
  limit: number;
  cursor?: string;
}

export interface Page<Value> {
  data: Value[];
  /** The sort key to go on from. */
  cursor?: string;
}

// A filter that matches little gives a short page with a cursor, rather than reading on without end.
const FILTERED_READS = 4;
const FILTERED_READ_SIZE = 200;

/** One page of a range, newest first. */
export async function getPage<Value extends Id, Id>(
  store: Store,
  kind: Kind<Value, Id>,
  range: Scan,
  request: PageRequest,
  keep: (value: Value) => boolean = () => true,
): Promise<Page<Value>> {
  const data: Value[] = [];
  let { cursor } = request;
  for (let reads = 0; reads < FILTERED_READS; reads++) {
    const size = reads === 0 ? request.limit + 1 : FILTERED_READ_SIZE;
    const positions = await scan(store, { ...range, descending: true, cursor }, size);
    const values = await valuesAt(store, kind, range.index, positions);
    for (const [i, position] of positions.entries()) {
      const value = values[i];
      if (value !== undefined && keep(value)) {
        if (data.length === request.limit) return { data, cursor };
        data.push(value);
      }
      cursor = sortKeyOf(position, range.index);
    }
    if (positions.length < size) return { data };
  }
  return { data, cursor };
}

export const mapPage = <A, B>(page: Page<A>, view: (value: A) => B): Page<B> => ({
  ...page,
  data: page.data.map(view),
});
