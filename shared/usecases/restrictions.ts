import type { MakerAnswer } from '../contract/maker-answers.ts';
import { eraOf, NEVER_SWITCHED, type ShadowSwitches } from '../rules/operator/shadow.ts';
import { enforced, type Restriction, type StoredRestriction } from '../rules/selection/restriction.ts';
import { type Auction, type Selection, type Standings, select } from '../rules/selection/selection.ts';
import { FOREVER } from '../rules/time.ts';
import { readable, readValue } from '../store/damage.ts';
import {
  ANNOUNCEMENT_PREFIX,
  announcements,
  RESTRICTION_PREFIX,
  RESTRICTIONS,
  restrictedSolverOf,
  SHADOW_KEY,
  shadowSwitches,
  storedRestrictions,
} from '../store/kinds/restrictions.ts';
import { getItem, getOne, scan, within } from '../store/read.ts';
import type { Item } from '../store/table.ts';
import { makerView } from '../views/maker.ts';
import type { Context } from './context.ts';

/** All that selection needs, from one consistent query. `isWanted` saves decoding other solvers' restrictions. */
export async function readStoredRestrictions(context: Context, isWanted: (solverId: string) => boolean = () => true) {
  const items = (await scan(context, within(RESTRICTIONS), Number.POSITIVE_INFINITY)) as Item[];
  const switches = items.find((item) => item.sk === SHADOW_KEY.sk);
  const shadow = readValue(context, shadowSwitches, switches) ?? NEVER_SWITCHED;
  const under = (prefix: string) => items.filter(({ sk }) => sk.startsWith(prefix));
  return {
    restrictions: under(RESTRICTION_PREFIX)
      .filter((item) => isWanted(restrictedSolverOf(item)))
      .map((item) => restrictionIn(context, item, shadow)),
    blackouts: under(ANNOUNCEMENT_PREFIX)
      .flatMap((item) => readable(context, announcements, item) ?? [])
      .filter(({ until }) => context.clock.now() < until),
    shadow,
  };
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

type StoredRestrictions = Awaited<ReturnType<typeof readStoredRestrictions>>;

/** By solver. */
export const inForce = ({ restrictions, shadow }: StoredRestrictions): Map<string, Restriction> =>
  new Map(restrictions.map((stored) => [stored.solverId, enforced(stored, eraOf(shadow, stored.solverId))]));

export async function readStandings(context: Context, isWanted?: (solverId: string) => boolean): Promise<Standings> {
  const stored = await readStoredRestrictions(context, isWanted);
  return { restrictions: inForce(stored), blackouts: stored.blackouts, now: context.clock.now() };
}

export async function selectQuote(context: Context, auction: Auction): Promise<Selection> {
  const quoting = new Set(auction.quotes.map(({ solverId }) => solverId));
  return select(auction, await readStandings(context, (solverId) => quoting.has(solverId)));
}

export const readShadowSwitches = async (context: Context): Promise<ShadowSwitches> =>
  (await getOne(context, shadowSwitches, {})) ?? NEVER_SWITCHED;

/** One solver's restriction, as selection reads it. A caller that has asked for the switches already passes them. */
export async function readRestriction(
  context: Context,
  solverId: string,
  switches = readShadowSwitches(context),
): Promise<Restriction | undefined> {
  const [item, shadow] = await Promise.all([getItem(context, storedRestrictions.key({ solverId })), switches]);
  return item && enforced(restrictionIn(context, item, shadow), eraOf(shadow, solverId));
}

export const readMaker = async (context: Context, solverId: string): Promise<MakerAnswer> =>
  makerView(await readRestriction(context, solverId), context.clock.now());
