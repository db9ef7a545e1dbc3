import type { MakerAnswer } from '../contract/maker-answers.ts';
import { eraOf, NEVER_SWITCHED, type ShadowSwitches } from '../rules/operator/shadow.ts';
import { enforced, type Restriction, type StoredRestriction } from '../rules/selection/restriction.ts';
import { type Auction, type Selection, select } from '../rules/selection/selection.ts';
import { FOREVER } from '../rules/time.ts';
import type { ChainSignals } from '../rules/unfilled/giving-way.ts';
import { readable, readValue } from '../store/damage.ts';
import {
  RESTRICTIONS,
  restrictedSolverOf,
  SHADOW_KEY,
  shadowSwitches,
  storedRestrictions,
} from '../store/kinds/restrictions.ts';
import { getItems, getOne, scan, within } from '../store/read.ts';
import type { Item } from '../store/table.ts';
import { makerView } from '../views/maker.ts';
import { readChainSignals } from './chains/signals.ts';
import type { Context } from './context.ts';

/** Every stored restriction and the shadow switches, from one consistent query. `isWanted` saves decoding the others. */
export async function readStoredRestrictions(
  context: Context,
  isWanted: (item: Item) => boolean = () => true,
): Promise<{ restrictions: StoredRestriction[]; shadow: ShadowSwitches }> {
  const items = (await scan(context, within(RESTRICTIONS), Number.POSITIVE_INFINITY)) as Item[];
  const switches = items.find((item) => item.sk === SHADOW_KEY.sk);
  const shadow = readValue(context, shadowSwitches, switches) ?? NEVER_SWITCHED;
  const wanted = items.filter((item) => item !== switches && isWanted(item));
  return { restrictions: wanted.map((item) => restrictionIn(context, item, shadow)), shadow };
}

/** A damaged one may have held a pause, so it reads as a pause without end, which every client knows how to honour. */
function restrictionIn(context: Context, item: Item, shadow: ShadowSwitches): StoredRestriction {
  const restriction = readable(context, storedRestrictions, item);
  if (restriction) return restriction;
  const solverId = restrictedSolverOf(item);
  const era = eraOf(shadow, solverId);
  const everywhere = ['solver', 'maker'] as const;
  return {
    solverId,
    scopes: era === 'shadow' ? [] : everywhere.map((scope) => ({ scope, era, pausedUntil: FOREVER })),
  };
}

export type StoredRestrictions = Awaited<ReturnType<typeof readStoredRestrictions>>;

/** By solver. Without the chains' signals, nobody gives way. */
export const inForce = (
  { restrictions, shadow }: StoredRestrictions,
  signals?: ChainSignals,
): Map<string, Restriction> =>
  new Map(restrictions.map((stored) => [stored.solverId, enforced(stored, eraOf(shadow, stored.solverId), signals)]));

/** The restrictions in force. It takes a second round trip while anybody has held orders or gives way. */
export async function readRestrictions(context: Context): Promise<Map<string, Restriction>> {
  const stored = await readStoredRestrictions(context);
  const chains = stored.restrictions.flatMap(({ overdue = [] }) => overdue.map(({ chain }) => chain));
  return inForce(stored, await readChainSignals(context, chains));
}

export async function selectQuote(context: Context, auction: Auction): Promise<Selection> {
  const quoting = new Set(auction.quotes.map((quote) => storedRestrictions.key(quote).sk));
  // A chain is in a blackout whoever's orders it holds.
  const isWanted = ({ sk, data }: Item) => quoting.has(sk) || 'overdue' in Object(data);
  const [stored, signals] = await Promise.all([
    readStoredRestrictions(context, isWanted),
    readChainSignals(context, auction.destinationChains),
  ]);
  return select(auction, inForce(stored, signals), context.clock.now());
}

export const readShadowSwitches = async (context: Context): Promise<ShadowSwitches> =>
  (await getOne(context, shadowSwitches, {})) ?? NEVER_SWITCHED;

export async function readMaker(context: Context, solverId: string): Promise<MakerAnswer> {
  const [[item], shadow] = await Promise.all([
    getItems(context, [storedRestrictions.key({ solverId })]).then((items) => items.values()),
    readShadowSwitches(context),
  ]);
  const restriction = item && restrictionIn(context, item, shadow);
  return makerView(restriction && enforced(restriction, eraOf(shadow, solverId)), context.clock.now());
}
