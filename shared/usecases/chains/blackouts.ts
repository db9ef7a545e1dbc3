import type { PulseAnswer } from '../../contract/blackouts.ts';
import { isoOrNull } from '../../contract/time.ts';
import type { Pulse } from '../../rules/unfilled/pulse.ts';
import { excusesOf } from '../../store/kinds/orders.ts';
import { blackoutHistories, PULSES, pulses } from '../../store/kinds/pulses.ts';
import { getPage, type Page, type PageRequest } from '../../store/page.ts';
import { getUndamaged, inIndex } from '../../store/read.ts';
import { blackoutView, hoursView } from '../../views/blackout.ts';
import type { Context } from '../context.ts';
import { readNames } from '../records/directory.ts';
import { countExcused } from '../records/excuses.ts';
import { readStoredRestrictions } from '../restrictions.ts';

const BLACKOUTS_SHOWN = 10;
const MOST_CHAINS = 20;

/** Chains minute by minute, with their latest blackouts. Those with the latest news come first. */
export async function listPulses(context: Context, { limit, cursor }: PageRequest): Promise<Page<PulseAnswer>> {
  const page = await getPage(context, pulses, inIndex('list', PULSES), { limit: Math.min(limit, MOST_CHAINS), cursor });
  return { ...page, data: await Promise.all(page.data.map((pulse) => pulseView(context, pulse))) };
}

/** The chains with an announced blackout. */
export async function listAnnounced(context: Context): Promise<PulseAnswer[]> {
  const { blackouts } = await readStoredRestrictions(context, () => false);
  const found = await getUndamaged(context, pulses, blackouts.slice(0, MOST_CHAINS));
  return Promise.all(found.map((pulse) => pulseView(context, pulse)));
}

async function pulseView(context: Context, pulse: Pulse): Promise<PulseAnswer> {
  const [{ chain }, now] = [pulse, context.clock.now()];
  const [history] = await getUndamaged(context, blackoutHistories, [pulse]);
  const blackouts = history?.blackouts ?? [];
  const shown = blackouts.slice(-BLACKOUTS_SHOWN).reverse();
  const witnesses = shown.flatMap(({ solverIds }) => solverIds.map((solverId) => ({ solverId })));
  const names = await readNames(context, witnesses);
  const views = shown.map(async (blackout) => {
    const excused = await countExcused(context, excusesOf({ type: 'blackout' }, chain), blackout);
    return blackoutView(blackout, pulse, { names, excused }, now);
  });
  return {
    chain,
    latestFillAt: isoOrNull(pulse.latestFillAt),
    hours: hoursView(pulse, blackouts, now),
    blackouts: await Promise.all(views),
  };
}
