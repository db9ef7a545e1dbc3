import type { Address, Chain } from '../../rules/ids.ts';
import { restrictionOfStreams } from '../../rules/makers/streams.ts';
import { NEVER_SWITCHED, switchShadow } from '../../rules/operator/shadow.ts';
import { PAUSES_KEPT, type StandingPause } from '../../rules/pauses/pause.ts';
import { trialAfter } from '../../rules/pauses/trial.ts';
import { newScope, restarted, type Scope } from '../../rules/scopes/scope.ts';
import { isEmpty, restrictionOfScopes, type StoredRestriction } from '../../rules/selection/restriction.ts';
import { SECOND } from '../../rules/time.ts';
import { afterDamage } from '../../rules/unfilled/pulse.ts';
import { unlessDamaged } from '../../store/damage.ts';
import { decode, encode, type Kind } from '../../store/kind.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { REGISTRATION_PREFIX, registrations, registrationsBySolver } from '../../store/kinds/addresses.ts';
import { AUDIT, auditEntries } from '../../store/kinds/audit.ts';
import { chainProgress } from '../../store/kinds/chains.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { INCIDENTS, incidents, incidentsInForce, NEW_REVIEW } from '../../store/kinds/incidents.ts';
import { orderIdOf, orders } from '../../store/kinds/orders.ts';
import { PAUSE_PREFIX, pauses } from '../../store/kinds/pauses.ts';
import { pulseChainOf, pulses } from '../../store/kinds/pulses.ts';
import { readers } from '../../store/kinds/readers.ts';
import { restrictedSolverOf, shadowSwitches, storedRestrictions } from '../../store/kinds/restrictions.ts';
import { scopeKeyOf, scopes, TRIALS } from '../../store/kinds/scopes.ts';
import { emailChanges, signUpSwitch } from '../../store/kinds/sign-in.ts';
import { presences } from '../../store/kinds/streams.ts';
import { venueSettings } from '../../store/kinds/venue.ts';
import { getOne, getRange, getReadable, getUndamaged, within } from '../../store/read.ts';
import type { Item } from '../../store/table.ts';
import type { Context } from '../context.ts';
import { stillInForce } from '../incidents/incidents.ts';
import { readScopes } from '../records/reliability.ts';

// Selection and judging cannot do without these kinds, so each is made anew from the other items that say the same.

export interface Remedy<Value> {
  /** For the operator: what is lost, and what is left to do. */
  explanation: string;
  /** If it gives nothing, the item is removed. */
  rebuild(context: Context, item: Item): Promise<Value | undefined>;
}

const remedy = <Value extends Id, Id>(
  kind: Kind<Value, Id>,
  explanation: string,
  rebuild: Remedy<NoInfer<Value>>['rebuild'],
) => [kind, { explanation, rebuild }] as [unknown, Remedy<object>];

const NOTHING_LOST = 'It was a copy of what other items say, and nothing is lost.';
const CHECK_FIELDS = 'Its sound fields are kept. Check them, since a damaged one is now unset.';

const addressIn = (name: string) => name.slice(REGISTRATION_PREFIX.length) as Address;

export const REMEDIES = new Map([
  remedy(storedRestrictions, NOTHING_LOST, rebuildRestriction),
  remedy(
    scopes,
    'Its counts restart from zero, and so does any trial. Its pauses stand, and only an operator can void them.',
    rebuildScope,
  ),
  remedy(
    shadowSwitches,
    'The switches are as the audit log has them. Pauses that began meanwhile do not bind.',
    async (context) =>
      (await getRange(context, auditEntries, within(AUDIT)))
        .filter(({ action }) => /^shadow\.o(n|ff)$/.test(action))
        .reduce(
          (shadow, { solverId, action }) => switchShadow(shadow, solverId, action === 'shadow.on'),
          NEVER_SWITCHED,
        ),
  ),
  remedy(incidentsInForce, NOTHING_LOST, async (context) => ({
    incidents: stillInForce(await getReadable(context, incidents, within(INCIDENTS)), context.clock.now()),
  })),
  remedy(incidents, 'It excuses what it did before.', async (context, { sk }) => {
    const incident = (await getOne(context, incidentsInForce, {}))?.incidents.find(({ id }) => id === sk);
    return incident && { ...incident, note: 'Its note was damaged.', createdAt: incident.from, review: NEW_REVIEW };
  }),
  remedy(
    orders,
    'Its facts are lost, and it can make no new miss. If it was pending in a trial, pass that trial by hand.',
    async (_, item) => ({ orderId: orderIdOf(item), fills: [], fillsDropped: true as const }),
  ),
  remedy(registrations, 'If it was removed, give the address to its solver again.', (context, { pk, data }) =>
    getOne(context, registrationsBySolver, {
      solverId: String(Object(data).solverId).slice(0, 64),
      address: addressIn(pk),
    }),
  ),
  remedy(registrationsBySolver, NOTHING_LOST, (context, { sk }) =>
    getOne(context, registrations, { address: addressIn(sk) }),
  ),
  remedy(accounts, CHECK_FIELDS, async ({ clock }, item) =>
    salvaged(accounts, item, { solverId: solverIdOf(item), createdAt: clock.now() }),
  ),
  remedy(venueSettings, CHECK_FIELDS, async (_, item) => salvaged(venueSettings, item, {})),
  remedy(chainProgress, "The chain's orders wait for its next progress.", async (context, { sk }) => {
    const [reader] = await getUndamaged(context, readers, [{ chain: sk as Chain }]);
    return { chain: sk as Chain, indexedTo: 0, reportedAt: 0, settlers: reader?.settlers, readFrom: reader?.startAt };
  }),
  remedy(pulses, 'It starts afresh, and excuses the orders to its chain that are waiting.', async ({ clock }, item) =>
    afterDamage(pulseChainOf(item), clock.now()),
  ),
  // The next two are replaced, since removing them would reopen sign-up or revive sessions that had ended.
  remedy(signUpSwitch, 'Sign-up is closed until you open it.', async () => ({ open: false })),
  remedy(emailChanges, 'The solver must sign in again.', async ({ clock }, item) => ({
    solverId: solverIdOf(item),
    changes: Math.floor(clock.now() / SECOND),
    lastAt: clock.now(),
  })),
]);

async function rebuildRestriction(context: Context, item: Item): Promise<StoredRestriction | undefined> {
  const solverId = restrictedSolverOf(item);
  const [own, presence] = await Promise.all([readScopes(context, solverId), getOne(context, presences, { solverId })]);
  const restriction = { ...restrictionOfScopes(solverId, own), streams: presence && restrictionOfStreams(presence) };
  return isEmpty(restriction) ? undefined : restriction;
}

/** Its pauses come from the history. */
async function rebuildScope(context: Context, item: Item): Promise<Scope> {
  const [empty, now] = [newScope(solverIdOf(item), scopeKeyOf(item)), context.clock.now()];
  const history = (await getReadable(context, pauses, within(item.pk, PAUSE_PREFIX))).filter(
    ({ scope }) => scope === empty.key,
  );
  const standing = history
    .filter(({ voidedAt }) => voidedAt === undefined)
    .map(({ id, number, startedAt, endsAt, era, released, reason }): StandingPause => {
      return { id, number, startedAt, endsAt, era: released ? 'shadow' : era, reason, periodFrom: empty.restart };
    });
  // One that ran out while its scope was damaged has yet to be ended, which starts its trial.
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

/** `base`, with those of the damaged item's fields that are sound. */
function salvaged<Value extends Id, Id>(kind: Kind<Value, Id>, { data }: Item, base: NoInfer<Value>): Value {
  return Object.entries(Object(data)).reduce((value, [name, field]) => {
    const item = encode(kind, value, 0);
    return unlessDamaged(() => decode(kind, { ...item, data: { ...Object(item.data), [name]: field } }, 0)) ?? value;
  }, base as Value);
}
