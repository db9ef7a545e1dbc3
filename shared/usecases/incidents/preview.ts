import type { IncidentPreview, IncidentSpan } from '../../contract/incidents.ts';
import { Refusal } from '../../errors.ts';
import { exposureOf } from '../../rules/checks/excuse.ts';
import { excuses, type Incident } from '../../rules/operator/incident.ts';
import { isPending } from '../../rules/orders/order.ts';
import type { Decision } from '../../rules/scopes/scope.ts';
import { SECOND } from '../../rules/time.ts';
import { isOrderKey, orderIdOf, orders } from '../../store/kinds/orders.ts';
import { getAll, inIndex, scan } from '../../store/read.ts';
import { transactAll } from '../../store/transact.ts';
import { doubtsAbout, overlapsInWords } from '../../views/incident.ts';
import { scopeKeyView } from '../../views/pause.ts';
import { readAccount } from '../accounts/accounts.ts';
import type { Context } from '../context.ts';
import { dryRunOf } from '../dry-run.ts';
import { onLedger } from '../ledger/ledger.ts';
import { pendingQueues } from '../reader/pending.ts';
import { listOverlapping } from './incidents.ts';
import { excuseMiss, type Miss, missesNear, START } from './misses.ts';

// A preview has to be answered within one request.
const MOST_MISSES = 2000;
const MOST_WAITING = 4000;
const LONGEST_SEARCH = 10 * SECOND;
const SOLVERS_NAMED = 50;
const PAUSES_NAMED = 20;

type Affected = IncidentPreview['affected'][number];

/** What an incident would do to the misses already judged. It runs the same rules as the sweep, and stores nothing. */
export async function previewIncident(context: Context, span: IncidentSpan): Promise<IncidentPreview> {
  if (span.solverId !== undefined) await readAccount(context, span.solverId);
  const incident = { ...span, id: 'preview' };
  const [{ misses, complete }, waiting, overlapping] = await Promise.all([
    gather(context, incident),
    countWaiting(context, incident),
    listOverlapping(context, span),
  ]);

  const bySolver = new Map<string, Affected>();
  for (const result of await excuseEach(dryRunOf(context), incident, misses)) {
    // The sweep passes over a damaged item too.
    if (result.status === 'rejected' && result.reason instanceof Refusal) throw result.reason;
    if (result.status === 'rejected' || !result.value) continue;
    const { solverId, pauses } = result.value;
    const sum = bySolver.get(solverId) ?? { solverId, misses: 0, pauses: [] };
    bySolver.set(solverId, { solverId, misses: sum.misses + 1, pauses: [...sum.pauses, ...pauses] });
  }

  const affected = [...bySolver.values()].sort((a, b) => b.pauses.length - a.pauses.length || b.misses - a.misses);
  const found = { misses: affected.reduce((sum, solver) => sum + solver.misses, 0), waiting, complete };
  return {
    ...found,
    solvers: affected.length,
    pauses: affected.reduce((sum, solver) => sum + solver.pauses.length, 0),
    warnings: [...overlapsInWords(overlapping), ...doubtsAbout(span, found, context.clock.now())],
    affected: affected
      .slice(0, SOLVERS_NAMED)
      .map((solver) => ({ ...solver, pauses: solver.pauses.slice(-PAUSES_NAMED) })),
  };
}

async function gather(context: Context, incident: Incident): Promise<{ misses: Miss[]; complete: boolean }> {
  const deadline = context.clock.elapsed() + LONGEST_SEARCH;
  const misses: Miss[] = [];
  for await (const page of missesNear(context, incident, START)) {
    misses.push(...page.misses);
    if (misses.length > MOST_MISSES || context.clock.elapsed() >= deadline) return { misses, complete: false };
  }
  return { misses, complete: true };
}

async function countWaiting(context: Context, incident: Incident): Promise<number> {
  const queues = await pendingQueues(context);
  const limit = Math.ceil(MOST_WAITING / queues.length);
  const entries = await Promise.all(queues.map((queue) => scan(context, inIndex('sparse', queue), limit)));
  const ids = entries.flat().flatMap((key) => (isOrderKey(key) ? { orderId: orderIdOf(key) } : []));
  const found = await getAll(context, orders, ids);
  return found.filter((order) => isPending(order) && excuses(incident, exposureOf(order))).length;
}

/** For each miss that would be excused, the pauses that this would void. */
function excuseEach(context: Context, incident: Incident, misses: readonly Miss[]) {
  const tasks = misses.map((miss) =>
    onLedger(context, (ledger) => {
      const pauses: Affected['pauses'] = [];
      function putDecision(decision: Decision): void {
        for (const change of decision.changes) {
          if (change.type !== 'voided') continue;
          pauses.push({ id: change.pauseId, ...scopeKeyView(decision.scope.key), running: change.wasRunning });
        }
        ledger.putDecision(decision);
      }
      return excuseMiss({ ...ledger, putDecision }, miss, [incident]) && { solverId: miss.solverId, pauses };
    }),
  );
  return transactAll(context, tasks);
}
