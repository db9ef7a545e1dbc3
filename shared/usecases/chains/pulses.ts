import type { PulseAnswer } from '../../contract/blackouts.ts';
import { isoOrNull } from '../../contract/time.ts';
import type { Chain } from '../../rules/ids.ts';
import { FOREVER } from '../../rules/time.ts';
import { historyOf, type Pulse } from '../../rules/unfilled/pulse.ts';
import { excusesOf } from '../../store/kinds/orders.ts';
import { blackoutHistories, PULSES, pulses } from '../../store/kinds/pulses.ts';
import { getPage, type Page, type PageRequest } from '../../store/page.ts';
import { getOne, inIndex } from '../../store/read.ts';
import { blackoutView, hoursView } from '../../views/blackout.ts';
import type { Context } from '../context.ts';
import { withLedger } from '../ledger/ledger.ts';
import { readNames } from '../records/directory.ts';
import { countExcused } from '../records/excuses.ts';

const BLACKOUTS_SHOWN = 10;
const MOST_CHAINS = 20;

/** Chains minute by minute, with their latest blackouts. Those with the latest news come first. */
export async function listPulses(context: Context, { limit, cursor }: PageRequest): Promise<Page<PulseAnswer>> {
  const page = await getPage(context, pulses, inIndex('list', PULSES), { limit: Math.min(limit, MOST_CHAINS), cursor });
  return { ...page, data: await Promise.all(page.data.map((pulse) => pulseView(context, pulse))) };
}

/** Null for a chain that has had neither a fill nor an overdue order. */
export async function readPulse(context: Context, chain: Chain): Promise<PulseAnswer | null> {
  const pulse = await getOne(context, pulses, { chain });
  return pulse ? pulseView(context, pulse) : null;
}

async function pulseView(context: Context, pulse: Pulse): Promise<PulseAnswer> {
  const [{ chain }, now] = [pulse, context.clock.now()];
  const blackouts = await withLedger(context, (ledger, tx) => {
    const history = tx.peek(blackoutHistories, pulse)?.blackouts ?? [];
    // Only sweeps write the history, so it lacks the news of a pulse that is due, such as the fill that ended a blackout.
    return (pulse.dueAt ?? FOREVER) <= now ? historyOf(ledger, pulse, history) : history;
  });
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
