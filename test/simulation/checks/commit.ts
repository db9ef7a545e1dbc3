import assert from 'node:assert/strict';
import { checkHold, checkLatestFill } from './blackouts.ts';
import { checkCorrections } from './corrections.ts';
import { checkSubject, factsOf } from './facts.ts';
import { checkOverdue } from './giving-way.ts';
import { checkHalt, noteGap } from './halts.ts';
import { isMiss, judge } from './judge.ts';
import { checkDecision, checkHistory, checkLength } from './pauses.ts';
import { checkProgress } from './reader.ts';
import { checkCounts, subjectsOf } from './recount.ts';
import { checkRestriction } from './restriction.ts';
import { checkWait } from './waits.ts';

/** What must hold after every commit. A pause's end wipes its scope's counts, so a check at the end would miss much. */
export function checkCommit(world, written, settledAt) {
  const { records, policy, scheduler } = world;
  const changes = records.file(written, scheduler.now, settledAt);
  const of = (...names) => changes.filter(({ name }) => names.includes(name));
  for (const change of changes) remember(world, change);

  const subjects = of('orders', 'swaps');
  for (const change of subjects) {
    checkSubject(world, change, subjects);
    checkWait(world, change);
    checkHold(world, change);
  }
  checkChains(world, of);
  const started = of('pauses').flatMap(({ before, after }) => (before ? [] : after));

  // A scope is checked if it was written, and also if it should have been.
  const names = new Set([
    ...of('scopes').map(({ id }) => id),
    ...of('pauses').map(({ after }) => `${after.solverId}/${after.scope}`),
  ]);
  for (const subject of subjects.map(({ after }) => judge(after, policy))) {
    for (const key of subject?.places.keys() ?? []) names.add(`${subject.solverId}/${key}`);
  }
  for (const name of names) {
    const pauses = started.filter(
      (pause) => `${pause.solverId}/${pause.scope}` === name && pause.reason !== 'operator',
    );
    checkScope(
      world,
      name,
      subjects,
      pauses,
      of('scopes').find(({ id }) => id === name),
    );
  }

  const solverIds = [
    ...[...names].map((name) => name.split('/')[0]),
    ...of('restrictions', 'streams').map(({ before, after }) => (after ?? before).solverId),
  ];
  for (const solverId of new Set(solverIds)) checkRestriction(world, solverId);
}

function checkChains(world, of) {
  for (const change of of('chains')) checkProgress(world, change);
  const pulses = of('pulses');
  const filled = of('orders').flatMap(({ after: { opening, fills } }) =>
    opening ? fills.map(({ outputIndex }) => opening.outputs[outputIndex].chain) : [],
  );
  for (const chain of new Set([...filled, ...pulses.map(({ id }) => id)])) {
    checkLatestFill(world, chain, pulses.find(({ id }) => id === chain)?.before);
  }
  for (const change of pulses) noteGap(world, change);
  for (const { before, after } of of('incidents')) if (!before && after.declaredBy) checkHalt(world, after);
}

function checkScope(world, name, changed, started, written) {
  const { records, policy } = world;
  const scope = records.scopes.get(name);
  assert.ok(scope, `${name} differs from the recount: it was never stored`);
  const subjects = subjectsOf(world, scope);
  checkCounts(world, name, scope, subjects);
  checkHistory(world, name, scope);
  if (scope.key.includes(':')) checkOverdue(world, name, scope, subjects, written !== undefined);
  for (const { evidence } of started) {
    assert.ok(!records.backfilled.has(evidence.orderId ?? evidence.swapId), `Backfilled history paused ${name}`);
  }

  const own = changed.filter(({ id }) => subjects.some((subject) => subject.id === id));
  const isSingle = own.length <= 1 && own.every(({ before, after }) => newFacts(before, after) <= 1);
  // With several facts in one commit, an order may have been a miss only in between, or have stopped being one only then.
  const corrected = own
    .filter(
      ({ before, after }) =>
        newFacts(before, after) > 1 || (isMiss(before?.verdict?.outcome) && !isMiss(after.verdict.outcome)),
    )
    .map(({ id }) => id);
  checkCorrections(world, name, scope, subjects, { before: written ? written.before : scope, corrected, isSingle });

  // A commit shows only where its last task left things, so a decision can be retraced only if it stands alone.
  if (own.length === 0 || !isSingle || records.shadow.size > 0) return;
  const [{ id, before, after }] = own;
  const judged = judge(after, policy);
  if ((judge(before, policy)?.outcome ?? 'pending') === judged.outcome || records.backfilled.has(id)) return;
  checkDecision(world, name, scope, subjects, { id, judged }, started[0]);
  if (started[0]) checkLength(world, scope, started[0]);
}

function newFacts(before, after) {
  const count = (record) => factsOf(record).length + (record?.refusedFills?.length ?? 0);
  return count(after) - count(before);
}

/** Keeps what later checks need to know of the past, and counts what happened. */
function remember({ records, scheduler: { now }, note }, { name, id, before, after }) {
  if (name === 'incidents' && !before) records.declared.set(id, after);
  if (name === 'chains') after.wasForgotten = before?.wasForgotten || after.indexedTo === undefined;
  if (name === 'mailboxes' && before?.sending?.at !== after.sending?.at) {
    const open = records.claims.findLast((claim) => claim.solverId === id);
    if (before?.sending) open.closedAt = now;
    if (after.sending) records.claims.push({ solverId: id, pauseIds: after.sending.pauseIds, at: now });
  }
  if (name === 'pauses' && !before) note(`pause for ${after.reason}`);
  if (name === 'pauses' && !before && after.era === 'shadow') note('pause in shadow mode');
  if (name === 'pauses' && before?.voidedAt !== after.voidedAt) {
    note(after.voidedAt < after.endsAt ? 'pause voided while running' : 'pause voided after its end');
  }
  if (name === 'scopes' && after.trial && after.trial.number !== before?.trial?.number) note('trial started');
}
