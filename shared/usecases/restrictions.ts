import type { MakerAnswer } from '../contract/maker-answers.ts';
import { eraOf, NEVER_SWITCHED, type ShadowSwitches } from '../rules/operator/shadow.ts';
import { enforced, type Restriction } from '../rules/selection/restriction.ts';
import { type Auction, type Selection, type Standings, select } from '../rules/selection/selection.ts';
import {
  ANNOUNCEMENT_PREFIX,
  announcements,
  RESTRICTION_PREFIX,
  RESTRICTIONS,
  restrictedSolverOf,
  shadowSwitches,
  storedRestrictions,
} from '../store/kinds/restrictions.ts';
import { getOne, readValues, scan, within } from '../store/read.ts';
import type { Item } from '../store/table.ts';
import { makerView } from '../views/maker.ts';
import type { Context } from './context.ts';

/** All that selection needs, from one consistent query. `isWanted` saves decoding other solvers' restrictions. */
export async function readStoredRestrictions(context: Context, isWanted: (solverId: string) => boolean = () => true) {
  const items = (await scan(context, within(RESTRICTIONS), Number.POSITIVE_INFINITY)) as Item[];
  const under = (prefix: string) => items.filter(({ sk }) => sk.startsWith(prefix));
  const wanted = under(RESTRICTION_PREFIX).filter((item) => isWanted(restrictedSolverOf(item)));
  const [shadow = NEVER_SWITCHED] = readValues(context, shadowSwitches, under(shadowSwitches.key({}).sk));
  const announced = readValues(context, announcements, under(ANNOUNCEMENT_PREFIX));
  return {
    restrictions: readValues(context, storedRestrictions, wanted),
    blackouts: announced.filter(({ until }) => context.clock.now() < until),
    shadow,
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
  const [stored, shadow] = await Promise.all([getOne(context, storedRestrictions, { solverId }), switches]);
  return stored && enforced(stored, eraOf(shadow, solverId));
}

export const readMaker = async (context: Context, solverId: string): Promise<MakerAnswer> =>
  makerView(await readRestriction(context, solverId), context.clock.now());
