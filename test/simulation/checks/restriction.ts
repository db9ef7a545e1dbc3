import assert from 'node:assert/strict';
import { DAY, FOREVER, SECOND } from '../../../shared/rules/time.ts';
import { CHAINS } from '../workload/market.ts';
import { SKEW } from '../world/world.ts';
import { checkGivingWay } from './giving-way.ts';
import { isTampered } from './judge.ts';
import { subjectsOf } from './recount.ts';

function checkStreams({ records, scheduler }, solverId, restriction) {
  const latest = (stream, verb) =>
    stream.facts.filter(({ type }) => type === `stream.${verb}`).sort((a, b) => b.at - a.at)[0];
  const streams = [...records.streams.values()].filter((stream) => stream.solverId === solverId);
  const untils = streams.map((stream) => {
    const [connect, heartbeat, disconnect] = ['connected', 'heartbeat', 'disconnected'].map((verb) =>
      latest(stream, verb),
    );
    if (!connect || disconnect?.at >= connect.at) return 0;
    return connect.leaseSeconds ? Math.max(connect.at, heartbeat?.at ?? 0) + connect.leaseSeconds * SECOND : FOREVER;
  });
  const ends = streams.map((stream, i) => untils[i] || (latest(stream, 'disconnected')?.at ?? 0));
  // A maker that has left may be forgotten.
  if (!restriction?.streams && streams.length > 0 && Math.max(...ends) + 28 * DAY <= scheduler.now + SKEW) return;
  const { hadStream = false, liveUntil = 0, endedAt = 0, tampered = false } = restriction?.streams ?? {};
  assert.ok(Math.max(liveUntil, endedAt) >= Math.max(...ends), `The restriction of ${solverId} ends its streams early`);
  // A lease that has run out need not be remembered.
  const ahead = (...instants) => Math.max(scheduler.now + SKEW, ...instants);
  assert.deepEqual(
    [hadStream, ahead(liveUntil)],
    [streams.some((stream) => latest(stream, 'connected') ?? latest(stream, 'disconnected')), ahead(...untils)],
    `The restriction of ${solverId} does not match its streams`,
  );

  const connectedAt = Math.max(0, ...streams.map((stream) => latest(stream, 'connected')?.at ?? 0));
  const altered = [...records.swaps.values()].filter((swap) => isTampered(swap) && swap.offer.solverId === solverId);
  const tamperedAt = Math.max(-1, ...altered.map(({ submitted }) => submitted.at));
  if (tamperedAt !== connectedAt)
    assert.equal(tampered, tamperedAt > connectedAt, `The restriction of ${solverId} does not match its tampering`);
}

const inWords = ({ scope, era, pausedUntil, fullUntil, byRule }) =>
  `${scope} in era ${era} ${pausedUntil ? 'paused' : 'full'} until ${pausedUntil ?? fullUntil}${byRule ? '' : ' by hand'}`;

/** A solver's restriction is what its scopes, streaks, streams and swaps imply. */
export function checkRestriction(world, solverId) {
  const restriction = world.records.restrictions.get(solverId);
  const implied = [...world.records.scopes.values()].flatMap(({ solverId: owner, key: scope, running, trial }) => {
    const { era = 'shadow' } = running ?? trial ?? {};
    if (owner !== solverId || era === 'shadow' || !(running ?? trial.fullUntil)) return [];
    const pause = running && world.records.pausesOf({ solverId, key: scope })[running.number - 1];
    const byRule = pause?.reason !== 'operator';
    return inWords({ scope, era, byRule, pausedUntil: running?.endsAt, fullUntil: trial?.fullUntil });
  });
  const stored = (restriction?.scopes ?? []).map(inWords);
  assert.deepEqual(stored.sort(), implied.sort(), `The restriction of ${solverId} does not match its scopes`);
  checkStreams(world, solverId, restriction);
  for (const name of CHAINS.map((chain) => `${solverId}/${chain}`)) {
    const scope = world.records.scopes.get(name);
    if (scope) checkGivingWay(world, name, scope, subjectsOf(world, scope));
  }
}
