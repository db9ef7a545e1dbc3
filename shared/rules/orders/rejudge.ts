import { chainOf } from '../ids.ts';
import { decide, type Ledger } from '../ledger.ts';
import { excuses } from '../operator/incident.ts';
import { countOrder } from '../scopes/reputation.ts';
import { quietly } from '../scopes/scope.ts';
import { timeOf } from '../time.ts';
import { mayHaveHalted } from '../unfilled/halt.ts';
import { silenceOn, withSilence } from '../unfilled/silence.ts';
import { type CountedOrder, destinationsOf, isCounted, type OpenedOrder, scopesOf } from './order.ts';
import { judgeOrder } from './outcome.ts';

/** Judges an order on what is now known of it, and carries what has changed into each of its scopes. */
export function rejudgeOrder(ledger: Ledger, known: OpenedOrder, mayPause: boolean): void {
  const before = ledger.order(known.orderId);
  const judged = judgeOrder(known);
  const excusedBy = judged.outcome === 'missed' && isCounted(known) ? incidentOver(ledger, known) : undefined;
  const order = excusedBy
    ? { ...known, excusedBy, verdict: judgeOrder({ ...known, excusedBy }) }
    : { ...known, verdict: judged };
  ledger.putOrder(order);
  if (!isCounted(order)) return;

  const { orderId, terms, opening, entries, verdict } = order;
  const [from, to] = [known.verdict.outcome, verdict.outcome];
  const isNewMiss = to === 'missed' && from !== to;
  const transition = { from, to, mayPause: mayPause && isNewMiss && !mayHaveHalted(ledger, exposureOf(order)) };
  for (const [index, key] of scopesOf(opening).entries()) {
    const entry = entries[index];
    if (!entry) throw new Error(`Order ${orderId} has no entry for the scope ${key}`);
    const chain = chainOf(key);
    const [was, is] = [
      chain && isCounted(before) ? silenceOn(before, chain) : undefined,
      chain && silenceOn(order, chain),
    ];
    if (from === to && was === is) continue;

    const counted = {
      id: orderId,
      at: timeOf(opening),
      windowEndsAt: terms.windowEndsAt,
      excusedBy: order.excusedBy,
      ...entry,
    };
    decide(ledger, terms.solverId, key, (stored, moment) => {
      // The scope that counted this order has been deleted, after 60 idle days, to make room for other chains.
      if (entry.number >= stored.nextNumber) return quietly(stored);
      let scope = stored;
      if (chain && (was !== is || scope.silence)) {
        const mark = {
          number: entry.number,
          at: opening.at,
          windowEndsAt: terms.windowEndsAt,
          waitEndsAt: terms.waitEndsAt,
        };
        scope = withSilence(scope, mark, { from: was, to: is }, ledger.pulse(chain)?.latestFill?.at, moment);
      }
      return from === to ? quietly(scope) : countOrder(scope, counted, transition, moment);
    });
  }
}

const exposureOf = ({ terms, opening }: CountedOrder) => ({
  solverId: terms.solverId,
  chains: [opening.originChain, ...destinationsOf(opening)],
  from: opening.at,
  to: terms.windowEndsAt,
});

const incidentOver = (ledger: Ledger, order: CountedOrder): string | undefined => {
  const exposure = exposureOf(order);
  return ledger.incidents().find((incident) => excuses(incident, exposure))?.id;
};

/** Excuses a missed order if an incident now covers it, and says whether it did. */
export function reviewMissedOrder(ledger: Ledger, orderId: string): boolean {
  const order = ledger.order(orderId);
  if (!isCounted(order) || order.verdict.outcome !== 'missed' || !incidentOver(ledger, order)) return false;
  rejudgeOrder(ledger, order, false);
  return true;
}
