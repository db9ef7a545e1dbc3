import type { Address, Chain } from '../../rules/ids.ts';
import type { Ledger } from '../../rules/ledger.ts';
import { newPresence, restrictionOfStreams } from '../../rules/makers/streams.ts';
import { SECOND } from '../../rules/time.ts';
import { unlessDamaged } from '../../store/damage.ts';
import type { Tx } from '../../store/draft.ts';
import { type Kind, nameOf } from '../../store/kind.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { REGISTRATION_PREFIX, registrations, registrationsBySolver, sightings } from '../../store/kinds/addresses.ts';
import { backlogs } from '../../store/kinds/amendments.ts';
import { auditEntries } from '../../store/kinds/audit.ts';
import { censuses } from '../../store/kinds/census.ts';
import { chainLists } from '../../store/kinds/chain-lists.ts';
import { chainProgress } from '../../store/kinds/chains.ts';
import { damagedCopies } from '../../store/kinds/damaged-copies.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { incidents, incidentsInForce } from '../../store/kinds/incidents.ts';
import { apiKeys } from '../../store/kinds/keys.ts';
import { lastLookOverrides, lastLooksCopied } from '../../store/kinds/last-look.ts';
import { latestMisses } from '../../store/kinds/latest-misses.ts';
import { mailboxes, suppressions } from '../../store/kinds/mail.ts';
import { outboxes, receivers } from '../../store/kinds/notices.ts';
import { orders } from '../../store/kinds/orders.ts';
import { pauses } from '../../store/kinds/pauses.ts';
import { pulses } from '../../store/kinds/pulses.ts';
import { readers } from '../../store/kinds/readers.ts';
import { registrationMessages } from '../../store/kinds/registration-messages.ts';
import { restrictedSolverOf, shadowSwitches, storedRestrictions } from '../../store/kinds/restrictions.ts';
import { rpcEndpoints } from '../../store/kinds/rpc-endpoints.ts';
import { scopes } from '../../store/kinds/scopes.ts';
import {
  emailChanges,
  linkQuotas,
  links,
  operatorSessions,
  signUpSwitch,
  solverSessions,
} from '../../store/kinds/sign-in.ts';
import { presences, streams } from '../../store/kinds/streams.ts';
import { swaps } from '../../store/kinds/swaps.ts';
import { getOne } from '../../store/read.ts';
import { salvaged } from '../../store/salvage.ts';
import type { Item, Key } from '../../store/table.ts';
import { copyLastLookOverride } from '../accounts/last-look.ts';
import type { Context } from '../context.ts';
import { changeRestriction, withScope } from '../ledger/restrict.ts';
import * as anew from './rebuild.ts';

interface Remedy<Value> {
  /** The names of the kind's items. */
  names: RegExp;
  kind: Kind<Value, Value>;
  /** For the operator: what is lost, and what is left to do. */
  explanation: string;
  /** Absent, or giving nothing: the item is removed. */
  rebuild?(context: Context, item: Item): Promise<Value | undefined>;
  /** Brings in step the items that copy from it. */
  follow?(tx: Tx, value: Value): void;
  /** Brings in step the items that count it, once it is removed. */
  forget?(ledger: Ledger, tx: Tx, item: Item): void;
}

const remedy = <Value extends Id, Id>(
  names: RegExp,
  kind: Kind<Value, Id>,
  explanation: string,
  how: Pick<Remedy<NoInfer<Value>>, 'rebuild' | 'follow' | 'forget'> = {},
) => ({ names, kind, explanation, ...how }) as unknown as Remedy<object>;

/** For a kind whose fields stand each by itself: those that are sound are kept, and `base` gives the others. */
const byField = <Value extends Id, Id>(kind: Kind<Value, Id>, base: (key: Key, now: number) => NoInfer<Value>) => ({
  rebuild: async (context: Context, item: Item) => salvaged(kind, item, base(item, context.clock.now())),
});

const HARMLESS = 'Nothing depends on it.';
const NOTHING_LOST = 'It was a copy of what other items say, and nothing is lost.';
const FORGOTTEN =
  'Its facts are lost, and a miss that it was still counts. If it was pending in a trial, pass that trial by hand.';

/** What mending does to each kind of item. A test holds this to the kinds that there are. */
export const REMEDIES = [
  remedy(/^gates \/ solver#/, storedRestrictions, NOTHING_LOST, { rebuild: anew.rebuildRestriction }),
  remedy(
    /^gates \/ shadow$/,
    shadowSwitches,
    'The switches are as the audit log has them. Pauses that began meanwhile do not bind.',
    { rebuild: anew.rebuildShadow },
  ),
  remedy(
    /^solver#\S+ \/ scope#/,
    scopes,
    'Its counts restart from zero, and so does any trial. Its pauses stand, and only an operator can void them.',
    {
      rebuild: anew.rebuildScope,
      // A restriction that is damaged too is rebuilt from the scopes when its turn comes.
      follow: (tx, scope) => unlessDamaged(() => changeRestriction(tx, scope.solverId, withScope(scope.key, scope))),
    },
  ),
  remedy(/^solver#\S+ \/ pause#/, pauses, 'The pause itself is as it was. Its evidence may be lost.', {
    rebuild: anew.rebuildPause,
  }),
  remedy(/^solver#\S+ \/ chain-list$/, chainLists, NOTHING_LOST, { rebuild: anew.rebuildChainList }),
  remedy(
    /^solver#\S+ \/ account$/,
    accounts,
    'Check its name, email, limits and webhook: a damaged one is now unset.',
    {
      ...byField(accounts, (key, now) => ({ solverId: solverIdOf(key), createdAt: now })),
      follow: (tx, { solverId }) => unlessDamaged(() => copyLastLookOverride(tx, solverId)),
    },
  ),
  remedy(/^solver#\S+ \/ presence$/, presences, 'If the maker reads as offline, it must connect a new stream.', {
    ...byField(presences, (key) => ({ ...newPresence(solverIdOf(key)), hadStream: true })),
    follow: (tx, presence) =>
      unlessDamaged(() =>
        changeRestriction(tx, presence.solverId, (rest) => ({ ...rest, streams: restrictionOfStreams(presence) })),
      ),
  }),
  remedy(
    /^solver#\S+ \/ mailbox$/,
    mailboxes,
    'Pauses that were still to be emailed may not be.',
    byField(mailboxes, (key, now) => ({ solverId: solverIdOf(key), untold: [], refusals: 0, dueAt: now })),
  ),
  remedy(/^solver#\S+ \/ email-changes$/, emailChanges, 'The solver must sign in again.', {
    // A count that no earlier session or link can carry.
    rebuild: async ({ clock }, item) => ({
      solverId: solverIdOf(item),
      changes: Math.floor(clock.now() / SECOND),
      lastAt: clock.now(),
    }),
  }),
  remedy(/^solver#\S+ \/ address#/, registrationsBySolver, NOTHING_LOST, {
    async rebuild(context, item) {
      const twin = await getOne(context, registrations, {
        address: item.sk.slice(REGISTRATION_PREFIX.length) as Address,
      });
      return twin?.solverId === solverIdOf(item) ? twin : undefined;
    },
  }),
  remedy(/^address#/, registrations, 'If it was removed, give the address to its solver again.', {
    async rebuild(context, { pk, data }) {
      const address = pk.slice(REGISTRATION_PREFIX.length) as Address;
      return getOne(context, registrationsBySolver, { solverId: String(Object(data).solverId).slice(0, 64), address });
    },
  }),
  remedy(/^last-looks \/ /, lastLookOverrides, NOTHING_LOST, {
    rebuild: async (_, item) => ({ solverId: restrictedSolverOf(item) }),
    follow: (tx, { solverId }) => copyLastLookOverride(tx, solverId),
  }),
  remedy(
    /^chains \/ /,
    chainProgress,
    "The chain's orders wait for its next progress. If it has a reader, set that again.",
    byField(chainProgress, ({ sk }, now) => ({ chain: sk as Chain, indexedTo: 0, reportedAt: now })),
  ),
  remedy(/^incidents-in-force \/ /, incidentsInForce, NOTHING_LOST, { rebuild: anew.rebuildIncidentsInForce }),
  remedy(/^incidents \/ /, incidents, 'It excuses what it did before.', { rebuild: anew.rebuildIncident }),
  remedy(/^sign-up \/ /, signUpSwitch, 'Sign-up is closed until you open it.', {
    rebuild: async () => ({ open: false }),
  }),
  remedy(
    /^suppressed#/,
    suppressions,
    'The address still gets no mail.',
    byField(suppressions, ({ pk }, at) => ({ email: pk.slice(pk.indexOf('#') + 1), cause: 'bounce' as const, at })),
  ),

  remedy(/^order#/, orders, FORGOTTEN),
  remedy(/^swap#/, swaps, 'Its facts are lost, and the breaker counts it as it last did.'),
  remedy(/^stream#/, streams, 'The stream is unknown until it connects again.'),
  remedy(
    /^pulse#/,
    pulses,
    "The chain's latest fill is unknown until its next one. Check its blackout, if it has one.",
  ),
  remedy(/^key#/, apiKeys, 'The key no longer works. Create another.'),
  remedy(/^readers \/ /, readers, "Set the chain's reader again. Its orders wait until then."),
  remedy(/^rpc-endpoints \/ /, rpcEndpoints, "Set the chain's RPC endpoint again."),
  remedy(/^solver#\S+ \/ outbox#/, outboxes, 'Its notices will not be sent.'),
  remedy(/^amendments#/, backlogs, 'The history may show as standing some pauses that were voided or replaced.'),
  remedy(/^audit \/ /, auditEntries, 'The entry is lost.'),
  remedy(/^solver#\S+ \/ message#/, registrationMessages, 'The solver must ask for a new message.'),
  remedy(/^link#/, links, 'The link no longer works.'),
  remedy(/^solver-session#/, solverSessions, 'The solver must sign in again.'),
  remedy(/^operator-session#/, operatorSessions, 'The operator must sign in again.'),
  remedy(/^link-quota#/, linkQuotas, HARMLESS),
  remedy(/^solver#\S+ \/ receiver$/, receivers, HARMLESS),
  remedy(/^solver#\S+ \/ latest-miss$/, latestMisses, HARMLESS),
  remedy(/^unowned#/, sightings, HARMLESS),
  remedy(/^last-looks-copied \/ /, lastLooksCopied, HARMLESS),
  remedy(/^census \/ /, censuses, HARMLESS),
  remedy(/^damaged#/, damagedCopies, HARMLESS),
];

export const remedyFor = (key: Key) => REMEDIES.find(({ names }) => names.test(nameOf(key)));
