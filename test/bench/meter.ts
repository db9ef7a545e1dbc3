import { RESTRICTIONS } from '../../shared/store/kinds/restrictions.ts';
import { sizeOf } from '../../shared/store/limits.ts';
import { INDEXES, keyText } from '../../shared/store/table.ts';

const kilobytes = (size, unit) => Math.max(1, Math.ceil(size / (unit * 1024)));
const itemSize = (item) => (item ? sizeOf(item) : 0);

/** Counts what a DynamoDB client does: round trips, and the units that AWS would bill. */
export function meter(client) {
  const stored = new Map();
  /** By item, outside the solvers' own partitions. */
  const sharedWrites = new Map();
  let [finished, used] = [0, { writeUnits: 0, readUnits: 0 }];

  function billWrite({ Put, Delete, ConditionCheck }) {
    const key = keyText(Put?.Item ?? (Delete ?? ConditionCheck).Key);
    const before = stored.get(key);
    const after = ConditionCheck ? before : Put?.Item;
    // A transaction costs double, by the larger of the old and the new item. A check is billed like a write.
    used.writeUnits += 2 * kilobytes(Math.max(itemSize(before), itemSize(after)), 1);
    // An index holds keys alone: an entry costs one unit to add and one to remove, and nothing while it stays.
    for (const { partition, sort } of Object.values(INDEXES)) {
      const [old, next] = [before, after].map((item) => item?.[partition] && `${item[partition]} ${item[sort]}`);
      if (old !== next) used.writeUnits += Number(Boolean(old)) + Number(Boolean(next));
    }
    stored.set(key, after);
    if (!key.startsWith('solver#')) sharedWrites.set(key, (sharedWrites.get(key) ?? 0) + 1);
  }

  client.middlewareStack.add(
    (next) => async (request) => {
      // A call is one round trip later than the latest one that had finished when it began.
      const trip = finished + 1;
      const { TransactItems = [], RequestItems = {}, KeyConditionExpression } = request.input;
      const result = await next(request);
      finished = Math.max(finished, trip);
      TransactItems.forEach(billWrite);
      for (const key of Object.values(RequestItems).flatMap(({ Keys }) => Keys)) {
        used.readUnits += kilobytes(itemSize(stored.get(keyText(key))), 4);
      }
      if (KeyConditionExpression) used.readUnits += kilobytes(sizeOf(result.output.Items), 4);
      return result;
    },
    { step: 'initialize', priority: 'high' },
  );

  return async function measure(work) {
    [finished, used] = [0, { writeUnits: 0, readUnits: 0 }];
    sharedWrites.clear();
    await work();
    const restrictionsWritten = [...sharedWrites.keys()].filter((key) => key.startsWith(RESTRICTIONS)).length;
    return { roundTrips: finished, mostWritten: Math.max(0, ...sharedWrites.values()), restrictionsWritten, ...used };
  };
}

/** Counts the items that some work reads from a table. A query that finds nothing counts as one. */
export function countItemsRead(table) {
  let read = 0;
  const [get, query] = [table.get.bind(table), table.query.bind(table)];
  table.get = (keys) => {
    read += keys.length;
    return get(keys);
  };
  table.query = async (range) => {
    const page = await query(range);
    read += Math.max(1, page.items.length);
    return page;
  };
  return async function itemsRead(work) {
    read = 0;
    await work();
    return read;
  };
}
