import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { DAY } from '../../../shared/rules/time.ts';
import { covers, isMiss, judge, ownerOf } from './judge.ts';

/** Where a record keeps each fact but a fill. */
const FIELDS = {
  'order.opened': 'opening',
  'order.refunded': 'refund',
  'order.withdrawn': 'withdrawal',
  'swap.offered': 'offer',
  'swap.submitted': 'submitted',
  'swap.confirmed': 'confirmed',
  'swap.failed': 'failed',
  'swap.expired': 'expired',
  'swap.withdrawn': 'withdrawn',
};

export const factsOf = (record = {}) => [
  ...Object.values(FIELDS).flatMap((field) => record[field] ?? []),
  ...(record.fills ?? []),
  ...(record.deposits ?? []),
];

/** What an order may have held when a task of this commit judged it. A commit shows only where the last one left it. */
export function stagesOf(before, after) {
  if (factsOf(after).length - factsOf(before).length <= 1) return [after];
  const lists = (field, known) => {
    const all = after[field] ?? [];
    return Array.from({ length: all.length - known + 1 }, (_, i) => ({ [field]: all.slice(0, known + i) }));
  };
  const singles = (field) => [...new Set([before?.[field], after[field]])].map((fact) => ({ [field]: fact }));
  return [
    lists('fills', before?.opening ? before.fills.length : 0),
    lists('deposits', before?.deposits?.length ?? 0),
    singles('refund'),
    singles('withdrawal'),
  ].reduce((orders, parts) => orders.flatMap((order) => parts.map((part) => ({ ...order, ...part }))), [after]);
}

/** The indexes of the outputs that a fill is of. */
export const outputsOf = ({ opening }, { outputIndex, outputHash }) =>
  opening.outputs.flatMap(({ hash }, index) => (index === outputIndex || (hash && hash === outputHash) ? index : []));

const isNamedAlike = (a, b) => a.outputIndex === b.outputIndex && a.outputHash === b.outputHash;

/** What is stored in the place of this event. */
export function storedFor(record, event) {
  if (!record) return [];
  if (event.type === 'order.deposited') return (record.deposits ?? []).filter(({ escrow }) => escrow === event.escrow);
  if (event.type !== 'output.filled') return [record[FIELDS[event.type]] ?? []].flat();
  if (!record.opening) return record.fills.filter((fill) => isNamedAlike(fill, event));
  return record.fills.filter(({ outputIndex }) => outputsOf(record, event).includes(outputIndex));
}

export function says(stored, { type, orderId: _order, swapId: _swap, ...fact }) {
  if ('filler' in stored) return stored.at === fact.at && stored.filler === fact.filler;
  return Object.entries(fact).every(([field, value]) => isDeepStrictEqual(stored[field], value));
}

export function isOwn({ opening }, { filler }) {
  const solver = ownerOf(opening);
  return solver !== undefined && [solver.address, solver.otherAddress].includes(filler);
}

/** The opening gives each early fill its outputs. One that is then refused is remembered if it is the solver's own. */
function checkEarlyFills(id, before, after) {
  for (const fill of [...before.fills, ...(before.refusedFills ?? [])]) {
    const [outputs, standing] = [outputsOf(after, fill), storedFor(after, { type: 'output.filled', ...fill })];
    const isPlaced = standing.length === outputs.length;
    assert.ok(isPlaced || !before.fills.includes(fill), `A stored fact of ${id} is lost at its opening`);
    const isRefused = !isPlaced || standing.some((other) => !says(other, fill));
    assert.ok(!isRefused || !isOwn(after, fill) || after.refusedFills, `A refused fill of ${id} is forgotten`);
  }
}

function checkFacts({ records, scheduler }, id, before, after) {
  const isOpenedNow = before && after.opening && !before.opening;
  if (isOpenedNow) checkEarlyFills(id, before, after);
  const facts = factsOf(after);
  const known = factsOf(isOpenedNow ? { ...before, fills: [] } : before);
  const added = facts.filter((fact) => !known.some((old) => isDeepStrictEqual(old, fact)));
  assert.equal(facts.length - added.length, known.length, `A stored fact of ${id} is lost or changed`);
  const sent = [...records.sent.get(id)];
  for (const fact of added) {
    assert.ok(
      sent.some((event) => storedFor(after, event).includes(fact) && says(fact, event)),
      `${id} has a fact that nobody sent`,
    );
  }

  if (!after.opening) return;
  assert.ok(after.refusedFills || isOpenedNow || !before?.refusedFills, `A refused fill of ${id} is forgotten`);
  for (const fill of after.refusedFills ?? []) {
    const event = sent.find((other) => other.filler && says(fill, other) && outputsOf(after, other).length > 0);
    // The fill that stood in its place before the opening may have been displaced since.
    const isRefused = (own) =>
      own.at < scheduler.now - 27 * DAY ||
      [after, ...records.ever('orders', id)].some((order) =>
        storedFor(order, { ...fill, type: own.type }).some((old) => !says(old, own)),
      );
    assert.ok(event && isOwn(after, fill) && isRefused(event), `${id} is contradicted by no fill of its solver's`);
  }
}

/** With `requireQuote` at "auto", an order needs its quote once an exclusive one of its solver's has come with one, live. */
function checkQuote({ records, policy }, id, { opening, terms }, changes) {
  const solver = ownerOf(opening);
  const quoted = [...records.orders.values()].filter(
    (other) => !other.backfilled && other.opening?.quote && other.opening.exclusiveFor === solver?.address,
  );
  // A commit does not show in which order its own openings were recorded.
  const isEarlier = ({ orderId }) => !changes.some((change) => change.id === orderId && !change.before?.opening);
  const isAsked = solver !== undefined && !opening.quote && policy.orders.requireQuote === 'auto';
  const allowed = [isAsked && quoted.length > 0, isAsked && quoted.some(isEarlier)];
  assert.ok(allowed.includes(terms.exclusion === 'no_quote'), `${id} breaks the rule of requireQuote`);
}

/** A commit to an order or a swap adds only facts that were sent, changes none, and gives the verdict of the rules. */
export function checkSubject(world, { id, before, after }, changes) {
  const { records, policy, note } = world;
  checkFacts(world, id, before, after);
  const subject = judge(after, policy);
  if (!subject)
    return note(
      after.fills?.some((fill) => fill.outputHash)
        ? 'fill by hash came before its opening'
        : 'fact came before its opening',
    );
  if (after.opening && !before?.opening) checkQuote(world, id, after, changes);

  const { outcome, reason } = subject;
  assert.deepEqual(after.verdict, { outcome, reason }, `${id} has the wrong verdict`);
  if (before?.verdict?.reason !== reason) note(`${after.opening ? 'order' : 'swap'} ${reason}`);
  if (isMiss(before?.verdict?.outcome) && !isMiss(outcome)) note(`miss corrected: ${reason}`);
  if (outcome === 'missed' && reason === 'filled_late') note('late fill was a miss');
  if (after.backfilled) note('history backfilled');
  if (after.excusedBy?.type === 'incident') {
    assert.ok(
      covers(records.declared.get(after.excusedBy.id), subject),
      `${id} is excused by an incident that does not cover it`,
    );
  }
}
