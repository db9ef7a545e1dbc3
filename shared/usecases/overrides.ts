import type { SwapAnswer } from '../contract/maker-answers.ts';
import type { OrderAnswer } from '../contract/order-answers.ts';
import type { PauseAnswer } from '../contract/pause-answers.ts';
import { Refusal } from '../errors.ts';
import type { PauseRef } from '../outbound/ports.ts';
import { excuseGiven } from '../rules/checks/excuse.ts';
import { chainOf, type ScopeFields, type ScopeKey, scopeKeyFrom, segmentOf } from '../rules/ids.ts';
import { decide } from '../rules/ledger.ts';
import { rejudgeSwap } from '../rules/makers/apply-swap.ts';
import { breaksFillRate, swapEvidence } from '../rules/makers/breaker.ts';
import { BY_OPERATOR } from '../rules/operator/excuse.ts';
import { rejudgeOrder } from '../rules/orders/rejudge.ts';
import { voidPause } from '../rules/pauses/correction.ts';
import { endPause, isPaused, pauseId, startPause } from '../rules/pauses/pause.ts';
import { passTrial, reviewTrial } from '../rules/pauses/trial.ts';
import { breaksOrderRule, orderEvidence } from '../rules/scopes/reputation.ts';
import { firstCounted, inTurn, statusOf } from '../rules/scopes/scope.ts';
import { SECOND } from '../rules/time.ts';
import type { Tx } from '../store/draft.ts';
import { type PauseRecord, pauses } from '../store/kinds/pauses.ts';
import { pauseView } from '../views/pause.ts';
import { timeInWords } from '../views/words.ts';
import { audit, type Operator } from './audit.ts';
import type { Context } from './context.ts';
import { withLedger } from './ledger/ledger.ts';
import { reviewToldPause } from './ledger/mailbox.ts';
import { asEnded } from './ledger/pause-history.ts';
import { readOrder, readSwap, unknownPause } from './records/records.ts';
import { requireTracked } from './tracking.ts';

// An override goes through the same rules, timers and notices as an automatic change. It always says why.
type Reasoned = Operator & { note: string };

function recordOf(tx: Tx, { solverId, pauseId: id }: PauseRef): PauseRecord {
  const pause = tx.get(pauses, { solverId, id });
  if (!pause) throw unknownPause();
  return pause;
}

/** Where a pause or a trial is, for the audit log. */
const placeDetails = (key: ScopeKey) => ({
  chain: chainOf(key),
  segment: segmentOf(key),
  maker: key === 'maker' || undefined,
});

/** Pauses a solver or one of its chains or segments, or suspends its streaming quotes. The solver reads the note. */
export const pauseByHand = (
  context: Context,
  { solverId, seconds, ...where }: ScopeFields & { solverId: string; seconds: number },
  operator: Reasoned,
): Promise<PauseAnswer> =>
  withLedger(context, (ledger, tx) => {
    requireTracked(tx, solverId);
    let id = '';
    decide(ledger, solverId, scopeKeyFrom(where), (scope, conditions) => {
      if (scope.running && isPaused(scope, conditions)) {
        throw new Refusal(
          409,
          `It is already paused until ${timeInWords(scope.running.endsAt)}. End or void that pause first.`,
        );
      }
      const trip = {
        reason: 'operator',
        evidence: (scope.key === 'maker' ? swapEvidence : orderEvidence)(scope, conditions),
        periodFrom: firstCounted(scope, conditions),
      } as const;
      const decision = startPause(scope, trip, conditions, seconds * SECOND);
      if (decision.scope.running) id = pauseId(scope, decision.scope.running);
      return decision;
    });
    const pause = { ...recordOf(tx, { solverId, pauseId: id }), note: operator.note };
    tx.put(pauses, pause);
    audit(context, tx, operator, 'pause.start', { solverId, pauseId: id, ...placeDetails(pause.scope), seconds });
    return pauseView(pause, ledger.conditionsOf(solverId));
  });

/** Ends a running pause or suspension now, as its timer would have: the counts restart and the trial begins. */
export const endPauseByHand = (context: Context, ref: PauseRef, operator: Reasoned): Promise<PauseAnswer> =>
  withLedger(context, (ledger, tx) => {
    const pause = recordOf(tx, ref);
    decide(ledger, pause.solverId, pause.scope, (scope, conditions) => {
      if (scope.running?.number !== pause.number) throw new Refusal(409, 'This pause is not running.');
      return endPause(scope, conditions.now, conditions);
    });
    const conditions = ledger.conditionsOf(pause.solverId);
    const ended = asEnded({ ...pause, endsAt: tx.now }, conditions.era);
    tx.put(pauses, ended);
    reviewToldPause(tx, pause.solverId, pause.id);
    audit(context, tx, operator, 'pause.end', { ...ref, ...placeDetails(pause.scope) });
    return pauseView(ended, conditions);
  });

export const voidPauseByHand = (context: Context, ref: PauseRef, operator: Reasoned): Promise<PauseAnswer> =>
  withLedger(context, (ledger, tx) => {
    const pause = recordOf(tx, ref);
    if (pause.voidedAt !== undefined) throw new Refusal(409, 'This pause is already voided.');
    decide(ledger, pause.solverId, pause.scope, (scope, conditions) =>
      inTurn(
        scope,
        (next) => voidPause(next, pause, {}, pause.scope === 'maker' ? breaksFillRate : breaksOrderRule, conditions),
        (next) => reviewTrial(next, conditions),
      ),
    );
    audit(context, tx, operator, 'pause.void', { ...ref, ...placeDetails(pause.scope) });
    return pauseView({ ...pause, voidedAt: tx.now, voidedBy: {} }, ledger.conditionsOf(pause.solverId));
  });

export const passTrialByHand = (context: Context, solverId: string, key: ScopeKey, operator: Reasoned): Promise<void> =>
  withLedger(context, (ledger, tx) => {
    decide(ledger, solverId, key, (scope, conditions) => {
      if (statusOf(scope) !== 'trial') throw new Refusal(409, `It is ${statusOf(scope)}, not on trial.`);
      return passTrial(scope, conditions);
    });
    audit(context, tx, operator, 'trial.pass', { solverId, ...placeDetails(key) });
  });

const notExcusable = (what: string, outcome: string) =>
  new Refusal(409, `This ${what} is ${outcome}, so there is nothing to excuse.`);

/** A pending order is excused in advance: it still counts if it is filled. */
export async function excuseOrder(
  context: Context,
  orderId: string,
  operator: Reasoned,
  forBlackout = false,
): Promise<OrderAnswer> {
  await withLedger(context, (ledger, tx) => {
    const order = ledger.order(orderId);
    if (!order?.opening) throw new Refusal(404, 'orderId: no such order has been opened');
    const { outcome } = order.verdict;
    if (outcome !== 'missed' && outcome !== 'pending') throw notExcusable('order', outcome);
    if (order.excusedBy) throw notExcusable('order', 'already excused');
    const excusedBy = excuseGiven(ledger, order, forBlackout);
    if (!excusedBy) throw new Refusal(409, "forBlackout: orders.holdInBlackouts is false for this order's solver");
    rejudgeOrder(ledger, { ...order, excusedBy }, false);
    audit(context, tx, operator, 'order.excuse', { solverId: order.terms.solverId, orderId });
  });
  return readOrder(context, orderId);
}

export async function excuseSwap(context: Context, swapId: string, operator: Reasoned): Promise<SwapAnswer> {
  await withLedger(context, (ledger, tx) => {
    const swap = ledger.swap(swapId);
    if (!swap?.offer) throw new Refusal(404, 'swapId: no such swap has been offered');
    const { outcome } = swap.verdict;
    if (outcome !== 'unfilled' && outcome !== 'pending') throw notExcusable('swap', outcome);
    if (swap.excusedBy) throw notExcusable('swap', 'already excused');
    rejudgeSwap(ledger, { ...swap, excusedBy: BY_OPERATOR }, false);
    audit(context, tx, operator, 'swap.excuse', { solverId: swap.offer.solverId, swapId });
  });
  return readSwap(context, swapId);
}
