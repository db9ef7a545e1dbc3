import assert from 'node:assert/strict';
import { FOREVER, SECOND } from '../../../shared/rules/time.ts';
import { SKEW } from '../world/world.ts';
import { isTampered } from './judge.ts';
import { eraIn } from './records.ts';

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
  const { hadStream = false, liveUntil = 0, tampered = false } = restriction?.streams ?? {};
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

/** A solver's restriction is what its scopes, streams and swaps imply. */
export function checkGate(world, solverId) {
  const restriction = world.records.restrictions.get(solverId);
  const implied = [...world.records.scopes.values()].flatMap(({ solverId: owner, key: scope, running, trial }) => {
    if (owner !== solverId) return [];
    if (running) return running.era === 'shadow' ? [] : `${scope} in era ${running.era} paused until ${running.endsAt}`;
    return !trial || trial.era === 'shadow' || !trial.fullUntil
      ? []
      : `${scope} in era ${trial.era} full until ${trial.fullUntil}`;
  });
  const stored = (restriction?.scopes ?? []).map(
    ({ scope, era, pausedUntil, fullUntil }) =>
      `${scope} in era ${era} ${pausedUntil ? `paused until ${pausedUntil}` : `full until ${fullUntil}`}`,
  );
  assert.deepEqual(stored.sort(), implied.sort(), `The restriction of ${solverId} does not match its scopes`);
  checkStreams(world, solverId, restriction);
}

function skipReason(restriction, era, chains, now) {
  const binding = (restriction?.scopes ?? []).filter((scope) => scope.era === era);
  const forOrders = binding.filter(({ scope }) => scope === 'solver' || chains.includes(scope));
  if (forOrders.some(({ pausedUntil }) => now < pausedUntil)) return 'paused';
  if (forOrders.some(({ fullUntil }) => now < fullUntil)) return 'trial_full';
  if (binding.some(({ scope, pausedUntil }) => scope === 'maker' && now < pausedUntil)) return 'suspended';
  const { hadStream, liveUntil, tampered } = restriction?.streams ?? {};
  return hadStream && (tampered || now >= liveUntil) ? 'offline' : undefined;
}

/** The last version that every reader could see at `askedAt`, and all that came after it. */
function versionsSince({ records }, id, askedAt) {
  const all = [{ settledAt: 0 }, ...records.versions.filter((version) => version.id === id)];
  return all.slice(all.findLastIndex(({ settledAt }) => settledAt <= askedAt)).map(({ value }) => value);
}

/** A selection reflects every commit that was complete when it was asked for, and none that never happened. */
export function checkSelection(world, { destinationChains, quotes }, askedAt, { winner, skipped }) {
  const { now } = world.scheduler;
  for (const { quoteId, solverId } of quotes) {
    const possible = versionsSince(world, solverId, askedAt).flatMap((restriction) =>
      versionsSince(world, 'switches', askedAt).flatMap((switches) =>
        [now - SKEW, now, now + SKEW].map((at) =>
          skipReason(restriction, eraIn(switches, solverId), destinationChains, at),
        ),
      ),
    );
    const reason = skipped.find((skip) => skip.quoteId === quoteId)?.reason;
    assert.ok(
      possible.includes(reason),
      `A selection is stale: ${solverId} was ${reason ?? 'let in'}, not ${possible[0] ?? 'let in'}`,
    );
    if (reason) world.note(`quote skipped: ${reason}`);
  }
  const left = quotes.filter(({ quoteId }) => !skipped.some((skip) => skip.quoteId === quoteId));
  assert.equal(
    winner,
    left.toSorted((a, b) => Number(b.amount - a.amount))[0]?.quoteId ?? null,
    'The best quote did not win',
  );
}
