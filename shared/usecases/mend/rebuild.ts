import { chainOf, type ScopeKey } from '../../rules/ids.ts';
import { restrictionOfStreams } from '../../rules/makers/streams.ts';
import { NEVER_SWITCHED, type ShadowSwitches, switchShadow } from '../../rules/operator/shadow.ts';
import type { ChainList } from '../../rules/orders/chain-limit.ts';
import { PAUSES_KEPT, pauseId, type StandingPause } from '../../rules/pauses/pause.ts';
import { trialAfter } from '../../rules/pauses/trial.ts';
import { runsFrom } from '../../rules/scopes/runs.ts';
import { newScope, type Scope } from '../../rules/scopes/scope.ts';
import { isEmpty, restrictionOfScopes, type StoredRestriction } from '../../rules/selection/restriction.ts';
import { SECOND } from '../../rules/time.ts';
import { AUDIT, auditEntries } from '../../store/kinds/audit.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import {
  INCIDENTS,
  type IncidentRecord,
  incidents,
  incidentsInForce,
  NEW_REVIEW,
} from '../../store/kinds/incidents.ts';
import { PAUSE_PREFIX, type PauseRecord, pauses } from '../../store/kinds/pauses.ts';
import { restrictedSolverOf } from '../../store/kinds/restrictions.ts';
import { SCOPE_PREFIX, scopeKeyOf, scopes, TRIALS } from '../../store/kinds/scopes.ts';
import { presences } from '../../store/kinds/streams.ts';
import { getOne, getRange, getReadable, scan, within } from '../../store/read.ts';
import { salvaged } from '../../store/salvage.ts';
import type { Item } from '../../store/table.ts';
import type { Context } from '../context.ts';
import { stillInForce } from '../incidents/incidents.ts';
import { readScopes } from '../records/reliability.ts';

// Each makes an item anew from the other items that say the same.

export async function rebuildRestriction(context: Context, item: Item): Promise<StoredRestriction | undefined> {
  const solverId = restrictedSolverOf(item);
  const [own, presence] = await Promise.all([readScopes(context, solverId), getOne(context, presences, { solverId })]);
  const restriction = { ...restrictionOfScopes(solverId, own), streams: presence && restrictionOfStreams(presence) };
  return isEmpty(restriction) ? undefined : restriction;
}

/** It restarts now, so that it does not see the orders that it has forgotten. Its pauses come from the history. */
export async function rebuildScope(context: Context, item: Item): Promise<Scope> {
  const [solverId, key, now] = [solverIdOf(item), scopeKeyOf(item), context.clock.now()];
  // Above any number that it has given out.
  const restart = { at: now, number: Math.floor(now / SECOND) };
  const history = (await getReadable(context, pauses, within(item.pk, PAUSE_PREFIX))).filter(
    ({ scope }) => scope === key,
  );
  const standing = history
    .filter(({ voidedAt }) => voidedAt === undefined)
    .map(({ number, startedAt, endsAt, era, released, reason }): StandingPause => {
      return { number, startedAt, endsAt, era: released ? 'shadow' : era, reason, periodFrom: restart };
    });
  // One that ran out while its scope was damaged has yet to be ended, which starts its trial.
  const unfinished = history.findLast(({ dueAt }) => dueAt !== undefined);
  const running = standing.slice(-1).find(({ number }) => number === unfinished?.number);
  const ended = standing
    .flatMap((pause) => (pause === running ? [] : { ...pause, endNumber: restart.number }))
    .slice(-PAUSES_KEPT);
  const latest = ended.at(-1);
  const base: Scope = {
    ...newScope(solverId, key),
    nextNumber: restart.number,
    lastCountedAt: now,
    restart,
    runs: runsFrom(restart.number),
    longTerm: key === 'solver' ? { keptFrom: now, steps: [] } : undefined,
    pauseCount: history.reduce((most, { number }) => Math.max(most, number), 0),
    running,
    ended,
    trial: latest && item.sparseKey === TRIALS ? trialAfter(latest, undefined) : undefined,
  };
  return salvaged(scopes, item, base, ['longTerm', 'quotesReported']);
}

/** Only one that its scope still knows. */
export async function rebuildPause(context: Context, item: Item): Promise<PauseRecord | undefined> {
  const [solverId, id] = [solverIdOf(item), item.sk.slice(PAUSE_PREFIX.length)];
  const scope = await getOne(context, scopes, { solverId, key: id.replace(/^\d+-\d+-/, '') as ScopeKey });
  const pause = scope && [...scope.ended, scope.running].find((one) => one && pauseId(scope, one) === id);
  if (!scope || !pause) return undefined;
  const { number, startedAt, endsAt, era, reason = 'operator' } = pause;
  const counts =
    scope.key === 'maker'
      ? { filled: 0, unfilled: 0, minSwaps: 0 }
      : { orders: 0, misses: 0, allowedMisses: 0, missesInARow: 0 };
  const evidence = { ...counts, limit: 0, from: startedAt, to: startedAt };
  const [note, dueAt] = [
    'This record was damaged, and its evidence may be lost.',
    pause === scope.running ? context.clock.now() : undefined,
  ];
  const base = { id, solverId, scope: scope.key, number, reason, startedAt, endsAt, era, evidence, note, dueAt };
  return salvaged(pauses, item, base, ['reason', 'evidence', 'note', 'periodFrom']);
}

export async function rebuildChainList(context: Context, item: Item): Promise<ChainList> {
  const keys = await scan(context, within(item.pk, SCOPE_PREFIX), Number.POSITIVE_INFINITY);
  const chains = keys.flatMap((key) => chainOf(scopeKeyOf(key)) ?? []);
  return { solverId: solverIdOf(item), chains, dueAt: context.clock.now() };
}

/** Every switch is in the audit log. */
export async function rebuildShadow(context: Context): Promise<ShadowSwitches> {
  const switches = (await getRange(context, auditEntries, within(AUDIT))).filter(({ action }) =>
    /^shadow\.o(n|ff)$/.test(action),
  );
  return switches.reduce(
    (shadow, { solverId, action }) => switchShadow(shadow, solverId, action === 'shadow.on'),
    NEVER_SWITCHED,
  );
}

export async function rebuildIncidentsInForce(context: Context) {
  const records = await getReadable(context, incidents, within(INCIDENTS));
  return { incidents: stillInForce(records, context.clock.now()) };
}

/** Only one that is in force, which could not be ended without its record. */
export async function rebuildIncident(context: Context, item: Item): Promise<IncidentRecord | undefined> {
  const incident = (await getOne(context, incidentsInForce, {}))?.incidents.find(({ id }) => id === item.sk);
  const now = context.clock.now();
  const base = incident && {
    ...incident,
    note: 'Its note was damaged.',
    createdAt: now,
    review: NEW_REVIEW,
    dueAt: now,
  };
  return base && salvaged(incidents, item, base, ['note', 'createdAt']);
}
