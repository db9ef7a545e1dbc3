import type { Chain } from '../../rules/ids.ts';
import { reviewMissedOrder } from '../../rules/orders/rejudge.ts';
import { LONGEST_WINDOW } from '../../rules/orders/terms.ts';
import { MINUTE } from '../../rules/time.ts';
import { withBlackouts } from '../../rules/unfilled/blackout.ts';
import { blackoutsOn, reviewPulse } from '../../rules/unfilled/pulse.ts';
import { unlessDamaged } from '../../store/damage.ts';
import { LATEST_MISSES } from '../../store/kinds/latest-misses.ts';
import { blackoutHistories, pulses } from '../../store/kinds/pulses.ts';
import { during, getAll } from '../../store/read.ts';
import type { Key } from '../../store/table.ts';
import type { Context } from '../context.ts';
import { missesNear, START } from '../incidents/misses.ts';
import { withLedger } from '../ledger/ledger.ts';
import { tellVenue } from '../ledger/notices.ts';
import { excuseAll } from './incidents.ts';

const BLACKOUTS_KEPT = 50;

/** Applies a chain's new or longer blackouts to the misses already judged, and announces one or its end. */
export async function reviewBlackouts(context: Context, key: Key, deadline: number): Promise<void> {
  const now = context.clock.now();
  const [pulse] = await getAll(context, pulses, [key]);
  if (pulse?.dueAt === undefined || now < pulse.dueAt) return;
  const { chain, grown } = pulse;
  const isApplied = !grown || (await excuseMisses(context, { chain, from: grown.from }, deadline));
  await withLedger(context, (ledger, tx) => {
    const news = reviewPulse(ledger, chain, isApplied ? now : undefined);
    if (news) {
      const { from, to, solverIds } = news.blackout;
      tellVenue(context, tx, { type: news.type, chain, from, to, witnesses: solverIds });
    }
    unlessDamaged(() => {
      const history = tx.get(blackoutHistories, { chain })?.blackouts ?? [];
      const blackouts = withBlackouts(history, blackoutsOn(ledger, ledger.pulse(chain)), tx.now).slice(-BLACKOUTS_KEPT);
      tx.put(blackoutHistories, { chain, blackouts });
    });
  });
}

/** Says whether it got to all of them. A blackout grows each minute, so only solvers that have missed lately are asked. */
async function excuseMisses(context: Context, span: { chain: Chain; from: number }, deadline: number) {
  const lately = during('list', LATEST_MISSES, span.from - LONGEST_WINDOW - MINUTE);
  for await (const { misses } of missesNear(context, span, START, { ...lately, descending: true })) {
    if (context.clock.elapsed() >= deadline) return false;
    await excuseAll(context, misses, (ledger, { id }) => reviewMissedOrder(ledger, id), deadline);
  }
  return true;
}
