import { restrictionOfStreams } from '../../rules/makers/streams.ts';
import { NEVER_SWITCHED, type ShadowSwitches, switchShadow } from '../../rules/operator/shadow.ts';
import { PAUSES_KEPT, type StandingPause } from '../../rules/pauses/pause.ts';
import { trialAfter } from '../../rules/pauses/trial.ts';
import { newScope, restarted, type Scope } from '../../rules/scopes/scope.ts';
import { isEmpty, restrictionOfScopes, type StoredRestriction } from '../../rules/selection/restriction.ts';
import { unlessDamaged } from '../../store/damage.ts';
import { decode, encode, type Kind } from '../../store/kind.ts';
import { AUDIT, auditEntries } from '../../store/kinds/audit.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { PAUSE_PREFIX, pauses } from '../../store/kinds/pauses.ts';
import { restrictedSolverOf } from '../../store/kinds/restrictions.ts';
import { scopeKeyOf, TRIALS } from '../../store/kinds/scopes.ts';
import { presences } from '../../store/kinds/streams.ts';
import { getOne, getRange, within } from '../../store/read.ts';
import type { Item } from '../../store/table.ts';
import type { Context } from '../context.ts';
import { readScopes } from '../records/reliability.ts';

// The longer ways of making an item anew from the others that say the same.

export async function rebuildRestriction(context: Context, item: Item): Promise<StoredRestriction | undefined> {
  const solverId = restrictedSolverOf(item);
  const [own, presence] = await Promise.all([readScopes(context, solverId), getOne(context, presences, { solverId })]);
  const restriction = { ...restrictionOfScopes(solverId, own), streams: presence && restrictionOfStreams(presence) };
  return isEmpty(restriction) ? undefined : restriction;
}

/** Its pauses come from the history. */
export async function rebuildScope(context: Context, item: Item): Promise<Scope> {
  const [empty, now] = [newScope(solverIdOf(item), scopeKeyOf(item)), context.clock.now()];
  const history = (await getRange(context, pauses, within(item.pk, PAUSE_PREFIX))).filter(
    ({ scope }) => scope === empty.key,
  );
  const standing = history
    .filter(({ voidedAt }) => voidedAt === undefined)
    .map(({ id, number, startedAt, endsAt, era, released, reason }): StandingPause => {
      return { id, number, startedAt, endsAt, era: released ? 'shadow' : era, reason, periodFrom: empty.restart };
    });
  // A pause that ran out while its scope was damaged is rebuilt as running, so that ending it starts its trial.
  const unfinished = history.findLast(({ dueAt }) => dueAt !== undefined);
  const running = standing.slice(-1).find(({ id }) => id === unfinished?.id);
  const ended = standing.filter((pause) => pause !== running).slice(-PAUSES_KEPT);
  const latest = ended.at(-1);
  const scope = {
    ...empty,
    lastCountedAt: now,
    longTerm: empty.key === 'solver' ? { keptFrom: now, steps: [] } : undefined,
    pauseCount: history.reduce((most, { number }) => Math.max(most, number), 0),
    running,
    ended,
    trial: latest && item.sparseKey === TRIALS ? trialAfter(latest, undefined) : undefined,
  };
  return restarted(scope, now);
}

export const rebuildShadowSwitches = async (context: Context): Promise<ShadowSwitches> =>
  (await getRange(context, auditEntries, within(AUDIT)))
    .filter(({ action }) => /^shadow\.o(n|ff)$/.test(action))
    .reduce((shadow, { solverId, action }) => switchShadow(shadow, solverId, action === 'shadow.on'), NEVER_SWITCHED);

/** `base`, with those of the damaged item's fields that are sound. */
export function salvaged<Value extends Id, Id>(kind: Kind<Value, Id>, { data }: Item, base: NoInfer<Value>): Value {
  return Object.entries(Object(data)).reduce((value, [name, field]) => {
    const item = encode(kind, value, 0);
    return unlessDamaged(() => decode(kind, { ...item, data: { ...Object(item.data), [name]: field } }, 0)) ?? value;
  }, base as Value);
}
