import { compareFacts, type Recorded, type Repeat } from '../facts.ts';
import { decide, type Ledger } from '../ledger.ts';
import type { Excuse } from '../operator/excuse.ts';
import { excuses } from '../operator/incident.ts';
import { type Entry, nothingToTell } from '../scopes/scope.ts';
import { MINUTE, SECOND, timeOf } from '../time.ts';
import { countSwap, enterSwap } from './breaker.ts';
import type { Offer, SwapEvent } from './facts.ts';
import { inDoubtUntil, newPresence, withTampering } from './streams.ts';
import {
  compareOffers,
  compareReplies,
  type EarlySwap,
  FIELD_OF,
  isTampered,
  judgeSwap,
  type OfferedSwap,
  type Swap,
  termsOfOffer,
} from './swap.ts';

/** Records a fact about a swap, unless it is a repeat. */
export function applySwapEvent(ledger: Ledger, event: SwapEvent, backfill: boolean): Repeat | undefined {
  const { swapId } = event;
  const swap: Swap = ledger.swap(swapId) ?? { swapId };
  let next: Swap;

  if (event.type === 'swap.offered') {
    const { type, swapId: _, ...offer } = event;
    if (swap.offer) return compareOffers(swap.offer, offer);
    next = offered(ledger, swap, { recordedAt: ledger.now, ...offer }, backfill);
  } else {
    const { type, swapId: _, ...fact } = event;
    const field = FIELD_OF[type];
    const { [field]: recorded, ...others } = swap;
    if (recorded)
      return type === 'swap.submitted'
        ? compareReplies(recorded, fact, swap.offer && swap.makerSigner)
        : compareFacts(`This ${type}`, recorded, fact);
    next = { [field]: { recordedAt: ledger.now, ...fact }, ...others } as Swap;
  }

  if (!next.offer) {
    ledger.putSwap(next);
    return undefined;
  }
  if (next.submitted && isTampered(next) && !isTampered(swap)) {
    const { solverId } = next.offer;
    ledger.putPresence(withTampering(ledger.presence(solverId) ?? newPresence(solverId), swapId, next.submitted));
  }
  rejudgeSwap(ledger, next, !backfill);
  return undefined;
}

function offered(ledger: Ledger, early: EarlySwap, offer: Recorded<Offer>, backfill: boolean): OfferedSwap {
  const { breaker } = ledger.conditionsOf(offer.solverId).policy;
  let entry!: Entry;
  decide(ledger, offer.solverId, 'maker', (scope, conditions) => {
    const entered = enterSwap(scope, timeOf(offer), conditions);
    entry = entered.entry;
    return nothingToTell(entered.scope);
  });
  const { deadline, makerSigner } = termsOfOffer(offer, breaker);
  const dueAt = Math.max(deadline, offer.recordedAt) + breaker.reportGraceSeconds * SECOND;
  const verdict = { outcome: 'pending', reason: 'waiting' } as const;
  return { deadline, makerSigner, dueAt, entry, verdict, backfilled: backfill || undefined, ...early, offer };
}

/** Judges a swap on what is now known, and carries a changed outcome into its maker's scope. */
export function rejudgeSwap(ledger: Ledger, known: OfferedSwap, mayPause: boolean): void {
  const judged = judgeSwap(known);
  const excusedBy = judged.outcome === 'unfilled' ? incidentOver(ledger, known) : undefined;
  const swap = excusedBy ? { ...known, excusedBy } : known;
  const verdict = excusedBy ? judgeSwap(swap) : judged;
  ledger.putSwap(verdict.reason === swap.verdict.reason ? swap : { ...swap, verdict });

  const transition = { from: known.verdict.outcome, to: verdict.outcome, mayPause };
  if (transition.from === transition.to) return;
  const { number, step } = swap.entry;
  const counted = { id: swap.swapId, at: timeOf(swap.offer), excusedBy: swap.excusedBy, number, step };
  decide(ledger, swap.offer.solverId, 'maker', (scope, conditions) =>
    countSwap(scope, counted, transition, conditions),
  );
}

function incidentOver(ledger: Ledger, { offer, deadline }: OfferedSwap): Excuse | undefined {
  const exposure = { solverId: offer.solverId, chains: [], from: offer.at, to: deadline };
  const incident = ledger.incidents().find((candidate) => excuses(candidate, exposure));
  return incident && { type: 'incident', id: incident.id };
}

/** What a sweep does to an unanswered swap that is due. If it is still waiting afterwards, it has a new `dueAt`. */
export function sweepSwap(ledger: Ledger, swapId: string): void {
  const swap = ledger.swap(swapId);
  if (!swap?.offer || swap.verdict.reason !== 'waiting' || ledger.now < swap.dueAt) return;
  const { now } = ledger;
  const { solverId, streamId } = swap.offer;
  const stream = streamId === undefined ? undefined : ledger.stream(solverId, streamId);
  const leaseEnd = stream && inDoubtUntil(stream, swap.deadline);
  if (leaseEnd === undefined) rejudgeSwap(ledger, { ...swap, waitOverAt: now }, !swap.backfilled);
  else if (now < leaseEnd) ledger.putSwap({ ...swap, dueAt: now - (now % MINUTE) + MINUTE });
  else rejudgeSwap(ledger, { ...swap, waitOverAt: now, venueLost: true }, false);
}

/** Excuses an unfilled swap if an incident now covers it, and says whether it did. */
export function reviewUnfilledSwap(ledger: Ledger, swapId: string): boolean {
  const swap = ledger.swap(swapId);
  if (!swap?.offer || swap.verdict.outcome !== 'unfilled' || !incidentOver(ledger, swap)) return false;
  rejudgeSwap(ledger, swap, false);
  return true;
}
