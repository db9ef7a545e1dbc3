import { scopeKeyFrom } from '../../../shared/rules/ids.ts';
import { SECOND } from '../../../shared/rules/time.ts';
import { SOLVERS } from '../workload/market.ts';

// The rules, written a second time on purpose, as far as the workload reaches. Nothing here calls the product's.

/** The scopes that count an order to these chains, and that bind an auction for one. */
export const scopesFor = (chains, segment) => ['solver', ...chains, ...(segment ? [scopeKeyFrom({ segment })] : [])];

export const ownerOf = ({ exclusiveFor, quote }) =>
  SOLVERS.find(({ solverId, address }) => (exclusiveFor ? address === exclusiveFor : solverId === quote.solverId));

/** An order's owner and deadlines, or why it does not count. `checkTerms` vouches for those that depend on the operator. */
function termsOf({ opening, terms }, { orders }) {
  const { quote } = opening;
  const solver = ownerOf(opening);
  if (!solver) return { exclusion: 'no_solver' };
  // It depends on the order of recording, and is checked as the opening is recorded.
  if (terms.exclusion === 'no_quote') return { exclusion: 'no_quote' };
  if (quote && Number(opening.inputAmount) * 100 < Number(quote.inputAmount) * orders.minInputPercent) {
    return { exclusion: 'input_mismatch' };
  }
  const { windowEndsAt: endsAt, waitEndsAt, lateIsMiss } = terms;
  const afterGrace = (instant) => Math.max(instant, opening.recordedAt) + orders.reportGraceSeconds * SECOND;
  return { solver, endsAt, waitEndsAt, lateIsMiss, overdueFrom: afterGrace(endsAt), dueAt: afterGrace(waitEndsAt) };
}

function kindOfFill(fill, opening, { solver, endsAt }) {
  if (!fill) return 'unfilled';
  const late = fill.at > endsAt;
  if (fill.filler !== solver.address && fill.filler !== solver.otherAddress) {
    return opening.exclusiveFor || late ? 'lost' : 'taken';
  }
  return late ? 'late' : opening.exclusiveFor && fill.filler !== opening.exclusiveFor ? 'other address' : 'on time';
}

export const unfilledOutputs = ({ opening, fills }) =>
  opening.outputs.filter((_, index) => !fills.some(({ outputIndex }) => outputIndex === index));

/** The outcome table, in which `missed` is only a would-be miss. `checkWait` vouches for the end of the wait. */
function rowOf({ opening, fills, refund, withdrawal, waitOverAt }, terms) {
  const fillOf = (index) => fills.find(({ outputIndex }) => outputIndex === index);
  const outputs = opening.outputs.map((_, index) => kindOfFill(fillOf(index), opening, terms));
  if (outputs.every((output) => output === 'on time')) return ['filled', 'on_time'];
  if (withdrawal) return ['excluded', 'withdrawn'];
  if (outputs.includes('lost')) return ['missed', 'filled_by_other'];
  if (refund) return ['missed', 'refunded'];
  if (outputs.includes('unfilled')) return waitOverAt ? ['missed', 'not_filled'] : ['pending', 'waiting'];
  if (outputs.includes('taken')) return ['neutral', 'taken_by_other'];
  if (outputs.includes('late')) return [terms.lateIsMiss ? 'missed' : 'neutral', 'filled_late'];
  return ['neutral', 'other_address'];
}

/** Whether a would-be miss rests on the lack of a fill. */
export const isSilence = (order, { reason }) =>
  ['refunded', 'not_filled'].includes(reason) && unfilledOutputs(order).length > 0;

/** What the checks have made of a row. `checkMiss` vouches for what they found, and for their having passed it. */
function afterChecks([outcome, reason], order) {
  const { refusedFills, finding, passedChecksAt } = order;
  if (outcome !== 'missed') return [outcome, reason];
  if (refusedFills) return ['excluded', 'contradicted'];
  const stands = finding && (['deposit', 'recipient'].includes(finding.check) || isSilence(order, { reason }));
  if (stands) return ['excluded', finding.reason];
  return passedChecksAt ? [outcome, reason] : ['pending', 'waiting'];
}

export const isTampered = ({ offer, submitted }) =>
  Boolean(offer && submitted) && offer.messageHash !== submitted.messageHash;

function swapVerdict(swap, deadline) {
  if (swap.submitted?.at > deadline) return swap.withdrawn ? ['excluded', 'withdrawn'] : ['unfilled', 'late_response'];
  if (isTampered(swap)) return ['excluded', 'tampered'];
  if (swap.confirmed) return ['filled', 'confirmed'];
  if (swap.withdrawn) return ['excluded', 'withdrawn'];
  if (swap.submitted?.missingSigners?.includes(1)) return ['unfilled', 'not_signed'];
  if (swap.failed) return ['excluded', 'failed_on_chain'];
  if (swap.submitted) return ['pending', 'accepted'];
  if (swap.venueLost && !swap.expired) return ['excluded', 'venue_lost'];
  return swap.expired || swap.waitOverAt ? ['unfilled', 'no_response'] : ['pending', 'waiting'];
}

export const isMiss = (outcome) => outcome === 'missed' || outcome === 'unfilled';

const verdictOf = ([outcome, reason], { excusedBy }) =>
  isMiss(outcome) && excusedBy ? { outcome: 'excluded', reason: 'excused' } : { outcome, reason };

function judgeOrder(order, policy) {
  const { opening } = order;
  const terms = termsOf(order, policy);
  if (terms.exclusion) return { outcome: 'excluded', reason: terms.exclusion, places: new Map() };
  const destinations = [...new Set(opening.outputs.map(({ chain }) => chain))];
  const [outcome, reason] = rowOf(order, terms);
  return {
    ...verdictOf(afterChecks([outcome, reason], order), order),
    row: { outcome, reason },
    ...terms,
    solverId: terms.solver.solverId,
    startsAt: opening.at,
    at: Math.min(opening.at, opening.recordedAt),
    destinations,
    chains: [opening.originChain, ...destinations],
    places: new Map(scopesFor(destinations, opening.segment).map((key, i) => [key, order.entries[i]])),
  };
}

function judgeSwap(swap, { breaker }) {
  const { offer } = swap;
  const endsAt = offer.at + breaker.swapTimeoutSeconds * SECOND;
  return {
    ...verdictOf(swapVerdict(swap, endsAt), swap),
    solverId: offer.solverId,
    startsAt: offer.at,
    at: Math.min(offer.at, offer.recordedAt),
    endsAt,
    dueAt: Math.max(endsAt, offer.recordedAt) + breaker.reportGraceSeconds * SECOND,
    destinations: [],
    chains: [],
    places: new Map([['maker', swap.entry]]),
  };
}

const judged = new WeakMap();

/** What the rules make of an order's or a swap's facts. It is undefined until the opening or the offer is known. */
export function judge(record, policy) {
  if (!record?.opening && !record?.offer) return undefined;
  if (!judged.has(record)) judged.set(record, record.opening ? judgeOrder(record, policy) : judgeSwap(record, policy));
  return judged.get(record);
}

export const covers = (incident, subject) =>
  [undefined, subject.solverId].includes(incident.solverId) &&
  [undefined, ...subject.chains].includes(incident.chain) &&
  subject.startsAt <= incident.to &&
  subject.endsAt >= incident.from;
