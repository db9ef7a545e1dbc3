import assert from 'node:assert/strict';
import { DAY, HOUR, MINUTE } from '../../../shared/rules/time.ts';
import { SOLVERS } from '../workload/market.ts';
import { SKEW } from '../world/world.ts';
import { eraIn } from './records.ts';

function skipReason(restriction, era, chains, now) {
  const binding = (restriction?.scopes ?? []).filter((scope) => scope.era === era);
  const forOrders = binding.filter(({ scope }) => scope === 'solver' || chains.includes(scope));
  if (forOrders.some(({ pausedUntil }) => now < pausedUntil)) return 'paused';
  if (forOrders.some(({ fullUntil }) => now < fullUntil)) return 'trial_full';
  if (binding.some(({ scope, pausedUntil }) => scope === 'maker' && now < pausedUntil)) return 'suspended';
  const { hadStream, liveUntil, endedAt = 0, tampered } = restriction?.streams ?? {};
  const isMaker = hadStream && now < Math.max(liveUntil, endedAt) + 28 * DAY;
  return isMaker && (tampered || now >= liveUntil) ? 'offline' : undefined;
}

/** Whether a solver gives way on a chain, by each version of the chain's progress and latest fill since `askedAt`. */
function waysOf({ records, note }, { chain, held, givesWayFrom }, askedAt) {
  return records.since('chains', chain, askedAt).flatMap(({ indexedTo } = {}) =>
    records.since('pulses', chain, askedAt).map(({ latestFill: fill } = {}) => {
      const isBehind = ({ at, waitEndsAt }) =>
        indexedTo < waitEndsAt || (fill?.recordedAt >= at && fill.recordedAt - fill.at > 10 * MINUTE);
      const forBlackout = held !== undefined && ![held.oldest, held.newest].every(isBehind);
      if (held && !forBlackout) note('no giving way while the reporting is behind');
      return forBlackout || (givesWayFrom !== undefined && !(indexedTo < givesWayFrom));
    }),
  );
}

/** Each way in which a solver may have stood in this auction, before the others' quotes are looked at. */
function standingsOf(world, solverId, chains, askedAt, now) {
  const { records } = world;
  return records.since('restrictions', solverId, askedAt).flatMap((restriction) =>
    records.since('shadow', 'switches', askedAt).flatMap((switches) => {
      const era = eraIn(switches, solverId);
      const reason = skipReason(restriction, era, chains, now);
      if (reason || era === 'shadow') return { reason };
      const parts = (restriction?.overdue ?? []).filter(({ chain }) => chains.includes(chain));
      const ways = parts.map((part) => waysOf(world, part, askedAt));
      const heldAt = Math.max(0, ...parts.map(({ held }) => held?.newest.at ?? 0));
      return [
        ...(ways.some((way) => way.includes(true)) ? [{ reason: 'overdue', heldAt }] : []),
        ...(ways.every((way) => way.includes(false)) ? [{}] : []),
      ];
    }),
  );
}

/** If nobody else is left, those that give way compete: all of them, or those that have gone untried the longest. */
function reasonsOf(standings, now) {
  const givingWay = standings.every(({ reason }) => reason)
    ? standings.filter(({ reason }) => reason === 'overdue')
    : [];
  const isRecent = ({ heldAt }) => heldAt > now - HOUR;
  const oldest = Math.min(...givingWay.map(({ heldAt }) => heldAt));
  const competing = givingWay.every(isRecent) ? givingWay : givingWay.filter(({ heldAt }) => heldAt === oldest);
  return standings.map((standing) => (competing.includes(standing) ? undefined : standing.reason));
}

const combinations = (lists) =>
  lists.reduce((all, list) => all.flatMap((some) => list.map((one) => [...some, one])), [[]]);

function checkBlackouts({ records, note }, chains, askedAt, blackouts) {
  for (const chain of chains) {
    const isHeld = (restriction) => restriction?.overdue?.some((part) => part.chain === chain && part.held);
    const by = blackouts.includes(chain) ? 'some' : 'every';
    const isHolding = SOLVERS.some(({ solverId }) => records.since('restrictions', solverId, askedAt)[by](isHeld));
    assert.equal(blackouts.includes(chain), isHolding, `A selection is stale about the blackout of ${chain}`);
    if (isHolding) note('selection named a blackout');
  }
}

/** A selection reflects every commit that was complete when it was asked for, and none that never happened. */
export function checkSelection(world, { destinationChains: chains, quotes }, askedAt, { winner, skipped, blackouts }) {
  const { scheduler, note } = world;
  const reasons = quotes.map(({ quoteId }) => skipped.find((skip) => skip.quoteId === quoteId)?.reason);
  const possible = [-SKEW, 0, SKEW].flatMap((skew) => {
    const now = scheduler.now + skew;
    const each = quotes.map(({ solverId }) => standingsOf(world, solverId, chains, askedAt, now));
    return combinations(each).map((standings) => ({ standings, text: reasonsOf(standings, now).join() }));
  });
  const match = possible.find(({ text }) => text === reasons.join());
  assert.ok(match, `A selection is stale or wrong: it skipped [${reasons}], not [${possible[0].text}]`);
  for (const reason of reasons) if (reason) note(`quote skipped: ${reason}`);
  if (match.standings.some(({ reason }, i) => reason !== reasons[i])) {
    note(reasons.includes('overdue') ? 'the longest untried competed' : 'all that give way competed');
  }

  const left = quotes.filter((_, i) => !reasons[i]);
  const best = left.toSorted((a, b) => Number(b.amount - a.amount))[0];
  assert.equal(winner, best?.quoteId ?? null, 'The best quote did not win');
  checkBlackouts(world, chains, askedAt, blackouts);
}
