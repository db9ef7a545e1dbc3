import { readStored, unlessDamaged } from './damage.ts';
import type { Kind } from './kind.ts';
import { sizeOf } from './limits.ts';
import { itemsAt, type Scan, scan, sortKeyOf } from './read.ts';
import type { Store } from './store.ts';

export interface PageRequest {
  limit: number;
  cursor?: string;
}

export interface Page<Value> {
  data: Value[];
  /** The sort key to go on from. */
  cursor?: string;
  /** The names of the damaged items that kept something off this page. */
  damaged?: string[];
}

/** A filter that has not filled its page by then gives a short one with a cursor, rather than reading without end. */
const MOST_SEARCHED = 10_000;
const LARGEST_READ = 1000;
/** A page of large values ends early. As an answer it may be twice this, and Lambda sends 6 MB at most. */
export const PAGE_BYTES = 1024 * 1024;

/**
 * One page of a range, newest first. It names the damaged items that it leaves out.
 * It reads on to the next match, so that a cursor leads to something.
 */
export async function getPage<Value extends Id, Id>(
  store: Store,
  kind: Kind<Value, Id>,
  range: Scan,
  request: PageRequest,
  keep: (value: Value) => boolean = () => true,
): Promise<Page<Value>> {
  const data: Value[] = [];
  const damaged: string[] = [];
  const page = (cursor?: string) => ({ data, cursor, ...(damaged.length > 0 && { damaged }) });
  const leaveOut = (name: string) => damaged.length < request.limit && damaged.push(name);
  let { cursor } = request;
  let bytes = 0;
  for (let searched = 0, size = request.limit + 1; searched < MOST_SEARCHED; size = Math.min(4 * size, LARGEST_READ)) {
    const positions = await scan(store, { ...range, descending: true, cursor }, size);
    const items = await itemsAt(store, range.index, positions);
    for (const [i, position] of positions.entries()) {
      const value = unlessDamaged(() => readStored(store, kind, items[i]), leaveOut);
      if (value !== undefined && keep(value)) {
        if (data.length === request.limit || bytes >= PAGE_BYTES) return page(cursor);
        data.push(value);
        bytes += sizeOf(value);
      }
      cursor = sortKeyOf(position, range.index);
    }
    if (positions.length < size) return page();
    searched += size;
  }
  return page(cursor);
}

export const mapPage = <A, B>(page: Page<A>, view: (value: A) => B): Page<B> => ({
  ...page,
  data: page.data.map(view),
});
