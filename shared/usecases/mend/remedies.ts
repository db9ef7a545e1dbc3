import type { Address, Chain } from '../../rules/ids.ts';
import { SECOND } from '../../rules/time.ts';
import { afterDamage } from '../../rules/unfilled/pulse.ts';
import type { Tx } from '../../store/draft.ts';
import * as kinds from '../../store/every-kind.ts';
import { fitsPattern } from '../../store/key-pattern.ts';
import type { Kind } from '../../store/kind.ts';
import { REGISTRATION_PREFIX } from '../../store/kinds/addresses.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { INCIDENTS, NEW_REVIEW } from '../../store/kinds/incidents.ts';
import { orderIdOf } from '../../store/kinds/orders.ts';
import { pulseChainOf } from '../../store/kinds/pulses.ts';
import { getAll, getOne, getRange, within } from '../../store/read.ts';
import type { Item, Key } from '../../store/table.ts';
import type { Context } from '../context.ts';
import { stillInForce } from '../incidents/incidents.ts';
import { changeRestriction, withScope } from '../ledger/restrict.ts';
import { rebuildRestriction, rebuildScope, rebuildShadowSwitches, salvaged } from './rebuild.ts';

// How each kind of item is mended. This is apart from the kinds, since rebuilding runs use cases, and since the venue's
// Lambda has no use for it. A new kind does not compile until it has its entry.

interface Remedy<Value> {
  /** For the operator: what is lost, and what is left to do. */
  explanation: string;
  /** Without this, or if it gives nothing, the item is removed. */
  rebuild?(context: Context, item: Item): Promise<Value | undefined>;
  /** What must change together with the rebuilt item. */
  alsoWrite?(tx: Tx, value: Value): void;
}

type Exported = typeof kinds;
type ValueOf<Candidate> = Candidate extends { schema: { _output: infer Value } } ? Value : never;
type KindName = {
  [Name in keyof Exported]: Exported[Name] extends { key: { pattern: Key } } ? Name : never;
}[keyof Exported];

const NOTHING_LOST = 'It was a copy of what other items say, and nothing is lost.';
const CHECK_FIELDS = 'Its sound fields are kept. Check them, since a damaged one is now unset.';
const WRITTEN_AGAIN = { explanation: 'Fillwatch starts a new one when it next needs it.' };
const OFF_THE_RECORD = { explanation: 'What it held is no longer on record.' };
const ASK_AGAIN = { explanation: 'Whoever was using it must ask for a new one.' };

const addressIn = (name: string) => name.slice(REGISTRATION_PREFIX.length) as Address;

const REMEDIES: { [Name in KindName]: Remedy<ValueOf<Exported[Name]>> } = {
  // Selection and judging cannot do without these, so each is made anew.
  storedRestrictions: { explanation: NOTHING_LOST, rebuild: rebuildRestriction },
  scopes: {
    explanation:
      'Its counts restart from zero, and so does any trial. Its pauses stand, and only an operator can void them.',
    rebuild: rebuildScope,
    alsoWrite: (tx, scope) => changeRestriction(tx, scope.solverId, withScope(scope.key, scope)),
  },
  shadowSwitches: {
    explanation: 'The switches are as the audit log has them. Pauses that began meanwhile do not bind.',
    rebuild: rebuildShadowSwitches,
  },
  incidentsInForce: {
    explanation: NOTHING_LOST,
    rebuild: async (context) => ({
      incidents: stillInForce(await getRange(context, kinds.incidents, within(INCIDENTS)), context.clock.now()),
    }),
  },
  incidents: {
    explanation: 'It excuses what it did before.',
    async rebuild(context, { sk }) {
      const incident = (await getOne(context, kinds.incidentsInForce, {}))?.incidents.find(({ id }) => id === sk);
      return incident && { ...incident, note: 'Its note was damaged.', createdAt: incident.from, review: NEW_REVIEW };
    },
  },
  orders: {
    explanation:
      'Its facts are lost, and it can make no new miss. If it was pending in a trial, pass that trial by hand.',
    rebuild: async (_, item) => ({ orderId: orderIdOf(item), fills: [], fillsDropped: true }),
  },
  registrations: {
    explanation: 'If it was removed, give the address to its solver again.',
    rebuild: (context, { pk, data }) =>
      getOne(context, kinds.registrationsBySolver, {
        solverId: String(Object(data).solverId).slice(0, 64),
        address: addressIn(pk),
      }),
  },
  registrationsBySolver: {
    explanation: NOTHING_LOST,
    rebuild: (context, { sk }) => getOne(context, kinds.registrations, { address: addressIn(sk) }),
  },
  accounts: {
    explanation: CHECK_FIELDS,
    rebuild: async ({ clock }, item) =>
      salvaged(kinds.accounts, item, { solverId: solverIdOf(item), createdAt: clock.now() }),
  },
  venueSettings: { explanation: CHECK_FIELDS, rebuild: async (_, item) => salvaged(kinds.venueSettings, item, {}) },
  chainProgress: {
    explanation: "The chain's orders wait for its next progress.",
    async rebuild(context, { sk }) {
      const [reader] = await getAll(context, kinds.readers, [{ chain: sk as Chain }]);
      return { chain: sk as Chain, indexedTo: 0, reportedAt: 0, settlers: reader?.settlers, readFrom: reader?.startAt };
    },
  },
  pulses: {
    explanation: 'It starts afresh, and excuses the orders to its chain that are waiting.',
    rebuild: async ({ clock }, item) => afterDamage(pulseChainOf(item), clock.now()),
  },

  // Removing these would reopen sign-up, or revive sessions that had ended.
  signUpSwitch: { explanation: 'Sign-up is closed until you open it.', rebuild: async () => ({ open: false }) },
  emailChanges: {
    explanation: 'The solver must sign in again.',
    rebuild: async ({ clock }, item) => ({
      solverId: solverIdOf(item),
      changes: Math.floor(clock.now() / SECOND),
      lastAt: clock.now(),
    }),
  },

  // The rest are removed.
  apiKeys: { explanation: 'The key no longer works. Create another.' },
  readers: { explanation: "Set the chain's reader again." },
  rpcEndpoints: { explanation: "Set the chain's RPC endpoint again." },
  streams: { explanation: 'The maker must connect that stream again.' },
  presences: { explanation: "The maker's streams count again from their next connection or heartbeat." },
  lastLookOverrides: { explanation: "Set the solver's own limits again, so that clients learn of them." },
  suppressions: { explanation: 'The address gets mail again, until it next bounces or complains.' },
  mailboxes: { explanation: 'The pauses that were waiting to be emailed will not be.' },
  outboxes: { explanation: 'Those of its notices that were waiting will not be posted.' },
  backlogs: { explanation: 'The history may not say of some voided or replaced pauses that they were.' },
  pauses: OFF_THE_RECORD,
  swaps: OFF_THE_RECORD,
  auditEntries: OFF_THE_RECORD,
  blackoutHistories: OFF_THE_RECORD,
  damagedCopies: OFF_THE_RECORD,
  links: ASK_AGAIN,
  solverSessions: ASK_AGAIN,
  operatorSessions: ASK_AGAIN,
  registrationMessages: ASK_AGAIN,
  probes: ASK_AGAIN,
  announcements: WRITTEN_AGAIN,
  censuses: WRITTEN_AGAIN,
  chainLists: WRITTEN_AGAIN,
  exclusions: WRITTEN_AGAIN,
  lastSweeps: WRITTEN_AGAIN,
  latestMisses: WRITTEN_AGAIN,
  linkQuotas: WRITTEN_AGAIN,
  readersInUse: WRITTEN_AGAIN,
  receivers: WRITTEN_AGAIN,
  sightings: WRITTEN_AGAIN,
  tableFormats: WRITTEN_AGAIN,
  watches: WRITTEN_AGAIN,
};

/** Every kind, with its name and its remedy. */
export const MENDABLE = Object.entries(kinds).flatMap(([name, kind]) =>
  name in REMEDIES
    ? { name, kind: kind as Kind<object, object>, ...(REMEDIES[name as KindName] as Remedy<object>) }
    : [],
);

export const remedyFor = (key: Key) => MENDABLE.find(({ kind }) => fitsPattern(key, kind.key.pattern));
