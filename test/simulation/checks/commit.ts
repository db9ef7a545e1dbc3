import assert from 'node:assert/strict';
import { checkSubject } from './facts.ts';
import { judge } from './judge.ts';
import { checkDecision, checkHistory, checkLength, checkMargins } from './pauses.ts';
import { checkCounts, subjectsOf } from './recount.ts';
import { checkGate } from './selection.ts';

/** What must hold after every commit. A pause's end wipes its scope's counts, so a check at the end would miss much. */
export function checkCommit(world, written, settledAt) {
  const { records, policy } = world;
  const changes = records.file(written);
  const of = (...names) => changes.filter(({ name }) => names.includes(name));
  for (const change of changes) remember(world, change, settledAt);

  const subjects = of('orders', 'swaps');
  for (const change of subjects) checkSubject(world, change);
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
    checkScope(world, name, subjects, pauses);
  }

  const solverIds = [
    ...[...names].map((name) => name.split('/')[0]),
    ...of('restrictions', 'streams').map(({ before, after }) => (after ?? before).solverId),
  ];
  for (const solverId of new Set(solverIds)) checkGate(world, solverId);
}

function checkScope(world, name, changed, started) {
  const { records, policy } = world;
  const scope = records.scopes.get(name);
  assert.ok(scope, `${name} differs from the recount: it was never stored`);
  const subjects = subjectsOf(world, scope);
  checkCounts(world, name, scope, subjects);
  checkHistory(world, name, scope);
  checkMargins(world, name, scope, subjects);
  for (const { evidence } of started) {
    assert.ok(!records.backfilled.has(evidence.orderId ?? evidence.swapId), `Backfilled history paused ${name}`);
  }

  // A commit shows only where its last task left things, so a decision can be retraced only if it stands alone.
  const own = changed.filter(({ id }) => subjects.some((subject) => subject.id === id));
  if (own.length !== 1 || records.shadow.size > 0) return;
  const [{ id, before, after }] = own;
  const isDecided = (judge(before, policy)?.outcome ?? 'pending') !== judge(after, policy).outcome;
  if (!isDecided || records.backfilled.has(id) || newFacts(before, after) > 1) return;
  checkDecision(
    world,
    name,
    scope,
    subjects,
    subjects.find((subject) => subject.id === id),
    started[0],
  );
  if (started[0]) checkLength(world, scope, started[0]);
}

function newFacts(before, after) {
  const count = (record = {}) => JSON.stringify(record).split('"recordedAt"').length;
  return count(after) - count(before);
}

/** Keeps what later checks need to know of the past, and counts what happened. */
function remember({ records, scheduler: { now }, note }, { name, id, before, after }, settledAt) {
  if (name === 'restrictions' || name === 'shadow') records.versions.push({ id, value: after, settledAt });
  if (name === 'incidents' && !before) records.declared.set(id, after);
  if (name === 'chains') {
    after.knownSince = before?.indexedTo === undefined ? now : before.knownSince;
    after.wasForgotten = before?.wasForgotten || after.indexedTo === undefined;
    assert.ok(!(after.indexedTo < before?.indexedTo), `The progress of ${id} went back`);
  }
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
