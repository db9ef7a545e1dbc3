import type { MakerAnswer } from '../contract/maker-answers.ts';
import { enforced, type Restriction } from '../rules/restriction.ts';
import { type Auction, type Selection, select } from '../rules/selection.ts';
import { eraOf, NEVER_SWITCHED, type ShadowSwitches } from '../rules/shadow.ts';
import { decode } from '../store/kind.ts';
import { RESTRICTIONS, SHADOW_KEY, shadowSwitches, storedRestrictions } from '../store/kinds/restrictions.ts';
import { getOne, scan, within } from '../store/read.ts';
import type { Item } from '../store/table.ts';
import { makerView } from '../views/maker.ts';
import type { Context } from './context.ts';

/** The restrictions in force, by solver, from one consistent query. `wanted` limits them to some solvers'. */
export async function readRestrictions(
  context: Context,
  wanted?: readonly string[],
): Promise<Map<string, Restriction>> {
  const items = (await scan(context, within(RESTRICTIONS), Number.POSITIVE_INFINITY)) as Item[];
  const now = context.clock.now();
  const switches = items.find((item) => item.sk === SHADOW_KEY.sk);
  const shadow = (switches && decode(shadowSwitches, switches, now)) ?? NEVER_SWITCHED;
  const keys = wanted && new Set(wanted.map((solverId) => storedRestrictions.key({ solverId }).sk));

  const restrictions = new Map<string, Restriction>();
  for (const item of items) {
    const restriction = item !== switches && (keys?.has(item.sk) ?? true) && decode(storedRestrictions, item, now);
    if (restriction) restrictions.set(restriction.solverId, enforced(restriction, eraOf(shadow, restriction.solverId)));
  }
  return restrictions;
}

export async function selectQuote(context: Context, auction: Auction): Promise<Selection> {
  const solverIds = auction.quotes.map((quote) => quote.solverId);
  return select(auction, await readRestrictions(context, solverIds), context.clock.now());
}

export const readShadowSwitches = async (context: Context): Promise<ShadowSwitches> =>
  (await getOne(context, shadowSwitches, {})) ?? NEVER_SWITCHED;

export async function readMaker(context: Context, solverId: string): Promise<MakerAnswer> {
  const [restriction, shadow] = await Promise.all([
    getOne(context, storedRestrictions, { solverId }),
    readShadowSwitches(context),
  ]);
  return makerView(restriction && enforced(restriction, eraOf(shadow, solverId)), context.clock.now());
}
