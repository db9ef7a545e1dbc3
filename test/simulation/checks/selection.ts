import assert from 'node:assert/strict';
import { isSegmentKey } from '../../../shared/rules/ids.ts';
import { DAY } from '../../../shared/rules/time.ts';
import { SKEW } from '../world/world.ts';
import { scopesFor } from './judge.ts';
import { eraIn } from './records.ts';

/** How a solver stands in an auction, before the others' quotes are looked at. */
function standingOf(restriction, era, { destinationChains: chains, segment }, now) {
  const binding = (restriction?.scopes ?? []).filter((scope) => scope.era === era);
  const forOrders = binding.filter(({ scope }) => scopesFor(chains, segment).includes(scope));
  const pauses = forOrders.filter(({ pausedUntil }) => now < pausedUntil);
  const { hadStream, liveUntil, endedAt = 0, tampered } = restriction?.streams ?? {};
  const isMaker = hadStream && now < Math.max(liveUntil, endedAt) + 28 * DAY;
  const streaks = era === 'shadow' ? [] : (restriction?.givesWay ?? []).filter(({ chain }) => chains.includes(chain));
  const givesWay = streaks.filter(({ from, until }) => from <= now && now < until);
  const reasons = Object.entries({
    paused: pauses.length > 0,
    trial_full: forOrders.some(({ fullUntil }) => now < fullUntil),
    suspended: binding.some(({ scope, pausedUntil }) => scope === 'maker' && now < pausedUntil),
    offline: isMaker && (tampered || now >= liveUntil),
    overdue: givesWay.length > 0,
  }).flatMap(([reason, applies]) => (applies ? reason : []));
  return {
    reason: reasons[0],
    fillsLate: givesWay.some(({ fillsLate }) => fillsLate),
    isLastResort:
      reasons.every((one) => one === 'paused' || one === 'trial_full') && pauses.every(({ byRule }) => byRule),
    isBySegment: pauses.length > 0 && pauses.every(({ scope }) => isSegmentKey(scope)),
    isSpared:
      reasons.length === 0 && binding.some(({ scope, pausedUntil }) => isSegmentKey(scope) && now < pausedUntil),
    isRested: reasons.length === 0 && streaks.some(({ until }) => now >= until),
    isSlow: reasons.length === 0 && streaks.some(({ from }) => now < from),
  };
}

/** Each way in which a solver may have stood since the auction was asked for. */
const standingsOf = ({ records }, solverId, auction, askedAt, now) =>
  records
    .since('restrictions', solverId, askedAt)
    .flatMap((restriction) =>
      records
        .since('shadow', 'switches', askedAt)
        .map((switches) => standingOf(restriction, eraIn(switches, solverId), auction, now)),
    );

/** Who competes on price: the first of these groups that has anybody in it. */
function competitionOf(standings, lastResort) {
  const groups = {
    'the eligible competed': ({ reason }) => !reason,
    'those that fill late competed': ({ reason, fillsLate }) => reason === 'overdue' && fillsLate,
    'all that give way competed': ({ reason }) => reason === 'overdue',
    'a last resort competed': ({ isLastResort }) => lastResort && isLastResort,
  };
  const [name = 'nobody competed', competes] = Object.entries(groups).find(([, has]) => standings.some(has)) ?? [];
  return { name, standings, text: standings.map((one) => (competes?.(one) ? undefined : one.reason)).join() };
}

const combinations = (lists) =>
  lists.reduce((all, list) => all.flatMap((some) => list.map((one) => [...some, one])), [[]]);

function checkBlackouts({ records, scheduler, note }, chains, askedAt, blackouts) {
  assert.ok(
    blackouts.every((chain) => chains.includes(chain)),
    'A selection names the blackout of another chain',
  );
  for (const chain of chains) {
    const isNamed = blackouts.includes(chain);
    const isSo = (announcement) => isNamed === announcement?.until > scheduler.now + (isNamed ? -SKEW : SKEW);
    assert.ok(
      records.since('announcements', chain, askedAt).some(isSo),
      `A selection is stale about the blackout of ${chain}`,
    );
    if (isNamed) note('selection named a blackout');
  }
}

/** A selection reflects every commit that was complete when it was asked for, and none that never happened. */
export function checkSelection(world, auction, askedAt, { winner, skipped, blackouts }) {
  const { scheduler, note } = world;
  const { destinationChains: chains, quotes, lastResort } = auction;
  const reasons = quotes.map(({ quoteId }) => skipped.find((skip) => skip.quoteId === quoteId)?.reason);
  const possible = [-SKEW, 0, SKEW].flatMap((skew) => {
    const each = quotes.map(({ solverId }) => standingsOf(world, solverId, auction, askedAt, scheduler.now + skew));
    return combinations(each).map((standings) => competitionOf(standings, lastResort));
  });
  const match = possible.find(({ text }) => text === reasons.join());
  assert.ok(match, `A selection is stale or wrong: it skipped [${reasons}], not [${possible[0].text}]`);
  for (const reason of reasons) if (reason) note(`quote skipped: ${reason}`);
  note(match.name);
  if (match.standings.some(({ isRested }) => isRested)) note('solver competed after its rest');
  if (match.standings.some(({ isSlow }) => isSlow)) note('slow reports put off giving way');
  if (match.standings.some(({ isBySegment }) => isBySegment)) note('quote skipped for its segment alone');
  if (match.standings.some(({ isSpared }) => isSpared)) note('solver competed outside its paused segment');

  const left = quotes.filter((_, i) => !reasons[i]);
  const best = left.toSorted((a, b) => Number(b.amount - a.amount))[0];
  assert.equal(winner, best?.quoteId ?? null, 'The best quote did not win');
  checkBlackouts(world, chains, askedAt, blackouts);
}
