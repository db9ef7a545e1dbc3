import assert from 'node:assert/strict';
import { DAY, HOUR } from '../../../shared/rules/time.ts';
import { VENUE } from '../../../shared/store/kinds/notices.ts';
import { CHAINS, SOLVERS, VENUE_WEBHOOK } from '../workload/market.ts';
import { LONGEST_ATTEMPT, SKEW } from '../world/world.ts';
import { eraIn } from './records.ts';

const pausesOf = ({ records }, solverId) => [...records.pauses.values()].filter((pause) => pause.solverId === solverId);

/** Whether a pause has bound its solver from its start until now: shadow mode releases the others, untold. */
const isEnforced = ({ records }, { solverId, era }) =>
  era !== 'shadow' && era === eraIn(records.shadow.get('switches'), solverId);

/** The pauses that an email links to or, if it sums some up, all that its sweep had taken on. */
function pausesIn(world, solverId, text, at) {
  const pauses = pausesOf(world, solverId);
  const linked = pauses.filter(({ id }) => text.includes(`/${encodeURIComponent(id)}?solver=${solverId}\n`));
  const more = Number(text.match(/^And (\d+) more$/m)?.[1] ?? 0);
  if (more === 0) return linked;
  const { pauseIds } = world.records.claims.findLast((claim) => claim.solverId === solverId && claim.at <= at);
  assert.equal(linked.length + more, pauseIds.length, `An email to ${solverId} miscounts its pauses`);
  return pauses.filter(({ id }) => pauseIds.includes(id));
}

/** At most one email a day; no pause told twice; and each pause told, unless an alarm said that it might not be. */
export function checkEmails(world) {
  const { records, policy, mailAlarms, note } = world;
  for (const { solverId, email } of SOLVERS) {
    const pauses = pausesOf(world, solverId);
    const told = new Set();
    let cappedAt = Number.NEGATIVE_INFINITY;
    for (const { text, at } of world.emails.filter(({ to }) => to === email)) {
      const about = pausesIn(world, solverId, text, at);
      const lifts = text.includes('\nLifted since you were told\n');
      assert.ok(about.length > 0 || lifts, `${solverId} got an email about no pause of its own`);
      if (policy.email.cap === 'all' || about.some(({ reason }) => reason === 'trial_failed')) {
        assert.ok(
          at - cappedAt >= DAY - 2 * SKEW,
          `${solverId} got two pause emails within a day: ${at - cappedAt} ms apart`,
        );
        cappedAt = at;
      }
      for (const pause of about) {
        assert.ok(!told.has(pause), `${solverId} was emailed twice about ${pause.id}`);
        assert.ok(pause.era !== 'shadow', `${solverId} was emailed about a pause in shadow mode`);
        assert.ok(!(pause.voidedAt < at - 2 * LONGEST_ATTEMPT), `${solverId} was emailed about the voided ${pause.id}`);
        told.add(pause);
        note(at - pause.startedAt > DAY / 2 ? 'email held by the cap' : 'email sent');
      }
    }

    for (const pause of pauses.filter(
      (other) => !told.has(other) && other.voidedAt === undefined && isEnforced(world, other),
    )) {
      const claim = records.claims.findLast(
        (other) => other.solverId === solverId && other.pauseIds.includes(pause.id),
      );
      const isAbout = (alarm) =>
        alarm.solverId === solverId && alarm.at >= claim.at && alarm.at <= claim.closedAt + LONGEST_ATTEMPT;
      assert.ok(
        claim && mailAlarms.some(isAbout),
        `${solverId} was never emailed about ${pause.id}, and no alarm says so`,
      );
      note('email lost, with an alarm');
    }
  }
}

/** Every notice reaches its own recipient, the same each time, and whatever calls for a notice has one. */
export function checkNotices(world) {
  const { records, posts, note } = world;
  const written = [...records.outboxes.values()].flatMap(({ solverId: recipient, notices }) =>
    notices.map((notice) => ({ solverId: recipient, ...notice, recipient })),
  );
  assert.equal(new Set(written.map(({ id }) => id)).size, written.length, 'Two notices share an id');

  const bodies = new Map();
  for (const { url, id, body } of posts) {
    const notice = JSON.parse(body);
    const isVenues = written.find((one) => one.id === id).recipient === VENUE;
    const webhook = isVenues
      ? VENUE_WEBHOOK
      : SOLVERS.find(({ solverId }) => solverId === notice.data.solverId).webhook;
    assert.deepEqual([notice.id, url], [id, webhook]);
    assert.equal(body, bodies.get(id) ?? body, `The notice ${id} changed between deliveries`);
    note(bodies.has(id) ? 'notice delivered again' : `notice ${notice.type}`);
    bodies.set(id, body);
  }
  for (const { id, delivery, recipient } of written) {
    const isSilenced = delivery.state === 'abandoned' && records.shadow.size > 0 && recipient !== VENUE;
    assert.ok(isSilenced || (delivery.state === 'delivered' && bodies.has(id)), `The notice ${id} was never delivered`);
  }
  checkPauseNotices(world, written);
  checkUnfilledNotices(world, written);
}

/** The venue hears of every pause and its voiding. Its solver hears of one that is enforced, and of its end too. */
function checkPauseNotices(world, written) {
  for (const pause of world.records.pauses.values()) {
    const [start, end] = pause.scope === 'maker' ? ['suspended', 'restored'] : ['paused', 'trial_started'];
    const own = written.filter(({ solverId, pauseId }) => solverId === pause.solverId && pauseId === pause.id);
    const count = (type, to = pause.solverId) => own.filter((one) => one.type === type && one.recipient === to).length;
    const isVoided = pause.voidedAt !== undefined;
    const expected = [1, Number(isVoided)];
    assert.deepEqual([count(start, VENUE), count('voided', VENUE)], expected, `The venue was not told of ${pause.id}`);
    if (!isEnforced(world, pause)) continue;
    assert.deepEqual([count(start), count('voided')], expected, `${pause.id} has the wrong notices`);
    assert.ok(count(end) === 1 || (isVoided && count(end) === 0), `The end of ${pause.id} has ${count(end)} notices`);
  }
}

/** A solver hears that it gives way, at most once an hour a chain. The venue hears each announced blackout start and end. */
function checkUnfilledNotices({ records }, written) {
  for (const name of records.streaks.keys()) {
    const told = written.filter(({ type, solverId, scope }) => type === 'gives_way' && `${solverId}/${scope}` === name);
    assert.ok(
      told.every(({ at }, i) => i === 0 || at >= told[i - 1].at + HOUR),
      `${name} was told twice in an hour that it gives way`,
    );
    for (const reached of records.limitsReached.filter((one) => one.name === name && records.shadow.size === 0)) {
      const isNear = ({ at }) => at > reached.at - HOUR - LONGEST_ATTEMPT && at <= reached.at + SKEW;
      assert.ok(told.some(isNear), `${name} was not told that it gives way`);
    }
  }
  for (const chain of CHAINS) {
    const told = written.filter(({ type, scope }) => type.startsWith('blackout_') && scope === chain);
    const pattern = records.ever('announcements', chain).length > 0 ? /^(blackout_started blackout_ended )+$/ : /^$/;
    assert.match(
      told.map(({ type }) => `${type} `).join(''),
      pattern,
      `The venue was told wrongly of ${chain}'s blackouts`,
    );
  }
}
