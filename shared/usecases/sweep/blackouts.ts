import pLimit from 'p-limit';
import type { Chain } from '../../rules/ids.ts';
import { reviewMissedOrder } from '../../rules/orders/rejudge.ts';
import { LONGEST_WINDOW } from '../../rules/orders/terms.ts';
import { MINUTE } from '../../rules/time.ts';
import type { Span } from '../../rules/unfilled/blackout.ts';
import { historyOf, reviewPulse } from '../../rules/unfilled/pulse.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { LATEST_MISSES, latestMisses } from '../../store/kinds/latest-misses.ts';
import { blackoutHistories, pulses } from '../../store/kinds/pulses.ts';
import { during, getAll, getStored, scan } from '../../store/read.ts';
import type { Key } from '../../store/table.ts';
import type { Context } from '../context.ts';
import { missesNear, START } from '../incidents/misses.ts';
import { withLedger } from '../ledger/ledger.ts';
import { tellVenue } from '../ledger/notices.ts';
import { excuseAll } from './incidents.ts';

const BLACKOUTS_KEPT = 50;
const SOLVERS_AT_ONCE = 8;

/** Applies a chain's new or longer blackouts to the misses already judged, and announces one or its end. */
export async function reviewBlackouts(context: Context, key: Key, deadline: number): Promise<void> {
  const now = context.clock.now();
  const pulse = await getStored(context, pulses, key);
  if (pulse?.dueAt === undefined || now < pulse.dueAt) return;
  const { chain, grown } = pulse;
  const isApplied = !grown || (await excuseMisses(context, chain, grown, deadline));
  await withLedger(context, (ledger, tx) => {
    const news = reviewPulse(ledger, chain, isApplied ? grown : undefined);
    if (news) {
      const { from, to, solverIds } = news.blackout;
      tellVenue(context, tx, { type: news.type, chain, from, to, witnesses: solverIds });
    }
    const history = tx.get(blackoutHistories, { chain })?.blackouts ?? [];
    const blackouts = historyOf(ledger, ledger.pulse(chain), history).slice(-BLACKOUTS_KEPT);
    tx.put(blackoutHistories, { chain, blackouts });
  });
}

/** Says whether it got to all of them. Only solvers that have missed lately are asked, and only about that span. */
async function excuseMisses(context: Context, chain: Chain, { from, to }: Span, deadline: number): Promise<boolean> {
  const lately = during('list', LATEST_MISSES, from - LONGEST_WINDOW - MINUTE);
  const solvers = (await scan(context, lately, Number.POSITIVE_INFINITY)).map((key) => ({ solverId: solverIdOf(key) }));
  const known = new Map((await getAll(context, latestMisses, solvers)).map((miss) => [miss.solverId, miss]));
  await pLimit(SOLVERS_AT_ONCE).map(solvers, async ({ solverId }) => {
    const { at = from, longestWindow = LONGEST_WINDOW } = known.get(solverId) ?? {};
    if (at + MINUTE + longestWindow < from) return;
    for await (const { misses } of missesNear(context, { chain, solverId, from, to, longestWindow }, START)) {
      if (context.clock.elapsed() >= deadline) return;
      await excuseAll(context, misses, (ledger, { id }) => reviewMissedOrder(ledger, id), deadline);
    }
  });
  return context.clock.elapsed() < deadline;
}
