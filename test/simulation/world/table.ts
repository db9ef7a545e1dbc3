import { unavailable } from '../../../shared/errors.ts';
import { SECOND } from '../../../shared/rules/time.ts';
import { checkKeys } from '../../../shared/store/limits.ts';
import { INDEXES, keyOf, MAX_ACTIONS, WriteConflict } from '../../../shared/store/table.ts';

/** The `txHash` of a fill that the table will not take: for good, or until the faults stop. */
export const ALWAYS_FAILS = 'always fails';
export const FAILS_UNTIL_MENDED = 'fails until mended';

export class Unstorable extends Error {}

/** The table port, over a network that is slow and loses answers. `wait` is where the caller may crash. */
export function tableOf({ storage, scheduler, chance, faults, note }, { wait, trace }) {
  const latency = () => chance.between(1, faults.strikes('call slow') ? 2 * SECOND : 12);
  const timedOut = () => unavailable(new Error('TimeoutError'));
  async function arrive() {
    await wait(latency());
    if (faults.strikes('call throttled')) throw unavailable(new Error('ThrottlingException'));
  }

  function isUnstorable({ put }) {
    const { fills = [], refusedFills = [] } = put?.pk.startsWith('order#') ? put.data : {};
    const fails = ({ txHash }) => txHash === ALWAYS_FAILS || (txHash === FAILS_UNTIL_MENDED && faults.active);
    return fills.some(fails) || refusedFills.some(fails);
  }

  /** The request is on its way whatever becomes of its sender, and a conflict then has nobody to hear it. */
  function landLater(actions) {
    scheduler.after(chance.between(1, 10 * SECOND), () => {
      try {
        storage.commit(actions);
      } catch (error) {
        if (!(error instanceof WriteConflict)) throw error;
      }
    });
  }

  return {
    async get(keys) {
      checkKeys(keys);
      await arrive();
      const unprocessed = faults.strikes('keys unprocessed') ? keys.filter(() => chance.odds(0.5)) : [];
      const items = keys.flatMap((key) => (unprocessed.includes(key) ? [] : (storage.read(key) ?? [])));
      if (items.some((item) => item.ttl * SECOND <= scheduler.now)) note('read returned an expired item');
      trace?.(`get ${keys.map(nameOf).join(' ')}: ${items.length} found, ${unprocessed.length} unprocessed`);
      return { items: items.reverse(), unprocessed };
    },

    async query({ index, partition, from, to, descending, limit, after }) {
      if (from > to) throw new RangeError('The bounds of a query are the wrong way round');
      await arrive();
      const resume = after?.[index ? INDEXES[index].sort : 'sk'];
      const isAhead = (sort) => resume === undefined || (descending ? sort < resume : sort > resume);
      const entries = storage
        .partition(index, partition)
        .filter(({ sort }) => sort >= from && sort <= to && isAhead(sort))
        .sort((a, b) => (a.sort < b.sort === Boolean(descending) ? 1 : -1))
        .map(({ entry }) => entry);
      const isShort = entries.length > 0 && faults.strikes('page short or empty');
      const items = entries.slice(0, isShort ? chance.between(0, Math.min(limit, entries.length)) : limit);
      if (isShort && items.length === 0) note('page was empty and had a next');
      trace?.(`query ${partition}: ${items.map(nameOf).join(' ')}`);
      // A position with no sort key resumes from the start.
      return { items, next: isShort || items.length === limit ? (items.at(-1) ?? after ?? {}) : undefined };
    },

    async write(actions) {
      checkKeys(actions.map(keyOf), MAX_ACTIONS);
      await arrive();
      trace?.(`write ${actions.map((action) => `${nameOf(keyOf(action))}@${action.rev ?? 'absent'}`).join(' ')}`);
      if (actions.some(isUnstorable)) {
        note('event could not be stored');
        throw new Unstorable('ValidationException');
      }
      if (faults.strikes('transaction cancelled')) throw new WriteConflict('TransactionConflict');
      if (faults.strikes('commit times out, then lands')) {
        landLater(actions);
        throw timedOut();
      }
      const duration = storage.commit(actions);
      trace?.('committed');
      await wait(duration + latency());
      if (faults.strikes('commit lands, then times out')) throw timedOut();
    },
  };
}

const nameOf = ({ pk, sk }) => (sk === '-' ? pk : `${pk}/${sk}`);
