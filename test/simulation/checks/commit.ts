import assert from 'node:assert/strict';
import { isSegmentKey } from '../../../shared/rules/ids.ts';
import { CHAINS } from '../workload/market.ts';
import { checkAnnouncement, checkExcuse, checkPulse, evidenceWith, followEvidence } from './blackouts.ts';
import { checkCorrections } from './corrections.ts';
import { checkSubject, factsOf } from './facts.ts';
import { followStreak } from './giving-way.ts';
import { isMiss, judge } from './judge.ts';
import { checkMiss } from './misses.ts';
import { checkDecision, checkHistory, checkLength } from './pauses.ts';
import { checkTerms, policiesOf, underSome } from './policy.ts';
import { checkProgress, checkRun, checkStandstills } from './reader.ts';
import { checkCounts, subjectsOf } from './recount.ts';
import { checkRestriction } from './restriction.ts';
import { checkWait } from './waits.ts';
import { witnessesByOutcome } from './witnesses.ts';

/** What must hold after every commit. A pause's end wipes its scope's counts, so a check at the end would miss much. */
export function checkCommit(world, written, committedAt) {
  const { records, policy, scheduler } = world;
  const changes = records.file(written, scheduler.now, committedAt);
  const of = (...names) => changes.filter(({ name }) => names.includes(name));
  for (const change of changes) remember(world, change);

  const subjects = of('orders', 'swaps');
  for (const change of of('orders')) checkTerms(world, change);
  for (const change of subjects) {
    checkSubject(world, change, subjects);
    checkWait(world, change);
  }
  for (const change of of('chains')) checkProgress(world, change);
  for (const change of of('pulses')) checkStandstills(world, change);
  for (const change of of('readers')) checkRun(world, change);

  // A scope is checked if it was written, and also if it should have been.
  const names = new Set([
    ...of('scopes').map(({ id }) => id),
    ...of('pauses').map(({ after }) => `${after.solverId}/${after.scope}`),
  ]);
  for (const subject of subjects.map(({ after }) => judge(after, policy))) {
    for (const key of subject?.places.keys() ?? []) names.add(`${subject.solverId}/${key}`);
  }
  const steps = [...names].map((name) => stepOf(world, name, of));
  for (const step of steps) checkScope(world, step);
  checkUnfilled(world, steps, of, committedAt);
  for (const change of of('orders')) checkMiss(world, change);

  const solverIds = [
    ...steps.map(({ scope }) => scope.solverId),
    ...of('restrictions', 'streams').map(({ before, after }) => (after ?? before).solverId),
  ];
  for (const solverId of new Set(solverIds)) checkRestriction(world, solverId);
}

/** What a commit did to one scope: whether it is `written`, the `changes` to its orders or swaps, and the pause it `started`. */
function stepOf(world, name, of) {
  const { records } = world;
  const scope = records.scopes.get(name);
  assert.ok(scope, `${name} differs from the recount: it was never stored`);
  const subjects = subjectsOf(world, scope);
  const written = of('scopes').find(({ id }) => id === name);
  if (written) records.writtenUnder.set(name, policiesOf(world, scope.key));
  const isStarted = ({ before, after }) =>
    !before && `${after.solverId}/${after.scope}` === name && after.reason !== 'operator';
  return {
    name,
    scope,
    subjects,
    written,
    policies: records.writtenUnder.get(name),
    changes: of('orders', 'swaps').filter(({ id }) => subjects.some((subject) => subject.id === id)),
    started: of('pauses')
      .filter(isStarted)
      .map(({ after }) => after),
  };
}

/** Giving way and blackouts. */
function checkUnfilled(world, steps, of, committedAt) {
  const orders = of('orders').map(({ after }) => after);
  const midway = new Map();
  for (const chain of CHAINS) {
    const own = steps.filter(({ scope }) => scope.key === chain);
    const byOutcome = witnessesByOutcome(world, chain, of('orders'));
    const joiners = own.flatMap(({ name, scope, subjects, changes, written, policies }) => {
      const limits = written ? policies.map(({ orders }) => orders.maxOverdue) : [];
      return followStreak(world, name, scope, subjects, { changes, limits });
    });
    midway.set(chain, evidenceWith(world, chain, byOutcome));
    const witnesses = [...joiners, ...byOutcome.filter(({ isKept }) => isKept)];
    const isNews = followEvidence(world, chain, { orders, witnesses, committedAt });
    if (!isNews && !of('pulses', 'announcements').some(({ id }) => id === chain)) continue;
    checkPulse(world, chain);
    checkAnnouncement(world, chain, !isNews && orders.length === 0);
  }
  for (const change of of('orders')) checkExcuse(world, change, midway);
}

function checkScope(world, { name, scope, subjects, written, policies, changes, started }) {
  const { records, policy } = world;
  underSome(policies, (own) => checkCounts(world, name, scope, subjects, own));
  checkHistory(world, name, scope);
  assert.ok(
    CHAINS.includes(scope.key) || !(scope.streak || scope.slowReports),
    `${name} is no chain, and has a streak`,
  );
  for (const { evidence } of started) {
    assert.ok(!records.backfilled.has(evidence.orderId ?? evidence.swapId), `Backfilled history paused ${name}`);
  }

  const isSingle = changes.length <= 1 && changes.every(({ before, after }) => newFacts(before, after) <= 1);
  // With several facts in one commit, an order may have been a miss only in between, or have stopped being one only then.
  const corrected = changes
    .filter(
      ({ before, after }) =>
        newFacts(before, after) > 1 || (isMiss(before?.verdict?.outcome) && !isMiss(after.verdict.outcome)),
    )
    .map(({ id }) => id);
  const before = written ? written.before : scope;
  checkCorrections(world, name, scope, subjects, { before, corrected, isSingle, policies });

  // A commit shows only where its last task left things, so a decision can be retraced only if it stands alone.
  if (changes.length === 0 || !isSingle || records.shadow.size > 0) return;
  const [{ id, before: was, after }] = changes;
  const { outcome } = judge(after, policy);
  if ((judge(was, policy)?.outcome ?? 'pending') === outcome || records.backfilled.has(id)) return;
  underSome(policies, (own) => {
    checkDecision(world, name, scope, subjects, { id, policy: own }, started[0]);
    if (started[0]) checkLength(world, scope, started[0], own);
  });
  if (records.settings.get('venue').policy?.chains?.[scope.key]) world.note("decision under the operator's chains");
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
  if (name === 'pauses' && !before && isSegmentKey(after.scope)) note(`segment paused for ${after.reason}`);
  if (name === 'pauses' && after.voidedAt && !before?.voidedAt && isSegmentKey(after.scope))
    note("segment's pause voided");
  if (name === 'pauses' && !before && after.era === 'shadow') note('pause in shadow mode');
  if (name === 'pauses' && before?.voidedAt !== after.voidedAt) {
    note(after.voidedAt < after.endsAt ? 'pause voided while running' : 'pause voided after its end');
  }
  if (name === 'scopes' && after.trial && after.trial.number !== before?.trial?.number) note('trial started');
}
