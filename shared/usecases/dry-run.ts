import { type Item, type Key, keyText, type Table } from '../store/table.ts';
import type { Context } from './context.ts';

/**
 * A context in which any use case can be tried out. What it writes stays in memory, where later reads of this context
 * find it, except through an index. So a preview shows what the real rules do, and stores nothing.
 */
export function dryRunOf(live: Context): Context {
  const written = new Map<string, Item | undefined>();
  const withWritten = <Found extends Key>(found: Found[], isWanted: (key: Key) => boolean) => [
    ...found.filter((item) => !written.has(keyText(item))),
    ...[...written.values()].filter((item) => item !== undefined).filter(isWanted),
  ];
  const table: Table = {
    async get(keys) {
      const [{ items, unprocessed }, wanted] = [await live.table.get(keys), new Set(keys.map(keyText))];
      return { items: withWritten(items, (key) => wanted.has(keyText(key))), unprocessed };
    },
    async query(query) {
      const page = await live.table.query(query);
      if (query.index) return page;
      const { partition, descending, after } = query;
      const [start, end] = descending ? [page.next, after] : [after, page.next];
      const isOnPage = ({ pk, sk }: Key) =>
        pk === partition && sk !== after?.sk && sk >= (start?.sk ?? query.from) && sk <= (end?.sk ?? query.to);
      const items = withWritten(page.items, isOnPage).sort((a, b) => (a.sk < b.sk ? -1 : 1));
      return { ...page, items: descending ? items.reverse() : items };
    },
    async write(actions) {
      for (const action of actions) {
        if ('delete' in action) written.set(keyText(action.delete), undefined);
        // Like a real table, JSON drops the fields that are undefined.
        if ('put' in action) written.set(keyText(action.put), JSON.parse(JSON.stringify(action.put)));
      }
    },
  };
  return { ...live, table, metrics: { add() {} } };
}
