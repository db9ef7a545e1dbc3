import type { Finding } from '../checks/result.ts';
import { compareFacts, type Recorded, type Repeat } from '../facts.ts';
import { type Chain, narrowScopes, type ScopeKey, type Segment } from '../ids.ts';
import type { Excuse } from '../operator/excuse.ts';
import type { Incident } from '../operator/incident.ts';
import type { Entry } from '../scopes/scope.ts';
import type { Deposit, Fill, Opening, Output, Refund, Withdrawal } from './facts.ts';
import type { OrderVerdict } from './outcome.ts';
import { type CountedTerms, MAX_OUTPUTS, type Terms } from './terms.ts';
import type { Question, Wait } from './wait.ts';

export interface RecordedFill extends Recorded<Fill> {
  /** Who had registered the filler's address when the fill was recorded. */
  fillerSolverId?: string;
}

export interface RecordedOpening extends Recorded<Opening> {
  /** Set when there were more outputs than are kept. */
  outputCount?: number;
}

/** What is known of an order whose opening has not been reported yet. */
export interface EarlyOrder {
  orderId: string;
  /** Once the order is opened, each has its output's index. */
  fills: readonly RecordedFill[];
  /** Fills that were answered `conflict`. Once the order is opened, only one of the solver's own is kept. */
  refusedFills?: readonly RecordedFill[];
  /** A fill could not be kept: too many came before the opening, or an item that it needed was damaged. */
  fillsDropped?: true;
  /** One for each escrow that a reader has seen take inputs under the order's id. */
  deposits?: readonly Recorded<Deposit>[];
  refund?: Recorded<Refund>;
  withdrawal?: Recorded<Withdrawal>;
  opening?: undefined;
}

export interface OpenedOrder extends Omit<EarlyOrder, 'opening'> {
  opening: RecordedOpening;
  terms: Terms;
  /** Its place in each of `scopesOf(order)`; empty if it was excluded from the start. */
  entries: readonly Entry[];
  verdict: OrderVerdict;
  backfilled?: true;
  /** The first fill of the solver's own that named an output which the order lacks. It is shown, and decides nothing. */
  strayFill?: RecordedFill;
  /** Set while it is pending. */
  waiting?: Wait;
  /** When a sweep found it overdue. */
  overdueAt?: number;
  /** When a sweep declared its wait over. */
  waitOverAt?: number;
  /** The questions to which a chain's reader has found nothing in the order's favour. */
  answered?: readonly { question: Question; chain: Chain }[];
  finding?: Finding;
  /** When it passed the checks, and so became a miss unless it was excused. */
  passedChecksAt?: number;
  /** What excuses it if it is missed. */
  excusedBy?: Excuse;
  /** That incident or blackout as it stood then. It has no `to` if it had not ended. */
  excusedFor?: Omit<Incident, 'id' | 'solverId'>;
}

export type Order = EarlyOrder | OpenedOrder;

/** An order that was not excluded from the start. */
export type CountedOrder = OpenedOrder & { terms: CountedTerms };

export const isCounted = (order: Order | undefined): order is CountedOrder =>
  order?.opening !== undefined && !order.terms.exclusion;

export const isPending = (order: Order | undefined): order is CountedOrder =>
  isCounted(order) && order.verdict.outcome === 'pending';

/**
 * How far an order's destinations must be read. A refunded order is a miss unless it was filled on time, so the end of
 * its window is far enough.
 */
export const toBeReadTo = ({ refund, terms }: CountedOrder): number => (refund ? terms.windowEndsAt : terms.waitEndsAt);

export const destinationsOf = ({ outputs }: Pick<Opening, 'outputs'>): Chain[] => [
  ...new Set(outputs.map(({ chain }) => chain)),
];

export const originsOf = ({ originChain, otherOrigins = [] }: Opening): Chain[] => [originChain, ...otherOrigins];

type Placed = Pick<OpenedOrder, 'opening' | 'terms'>;

/** The segment that its opening names, unless that was ignored. */
export const segmentOfOrder = ({ opening, terms }: Placed): Segment | undefined =>
  !terms.exclusion && terms.segmentIgnored ? undefined : opening.segment;

export const scopesOf = (order: Placed): ScopeKey[] => [
  'solver',
  ...narrowScopes(destinationsOf(order.opening), segmentOfOrder(order)),
];

/** Anyone can have another escrow take inputs under an order's id. */
export const depositsOf = ({ opening, deposits = [] }: Pick<OpenedOrder, 'opening' | 'deposits'>) =>
  deposits.filter(({ chain, escrow }) => escrow === opening.inputSettler && originsOf(opening).includes(chain));

/** The finding that has excluded the order, if one has. */
export const findingOf = ({ finding, verdict, withdrawal }: OpenedOrder): Finding | undefined =>
  finding?.reason === verdict.reason && !withdrawal ? finding : undefined;

/** A stored fill that came before its opening may name an output that the order turned out not to have. */
export const fillsOfOutputs = ({ opening, fills }: Pick<OpenedOrder, 'opening' | 'fills'>): RecordedFill[] =>
  fills.filter(({ outputIndex = 0 }) => outputIndex < opening.outputs.length);

export const unfilledOutputs = ({ opening, fills }: Pick<OpenedOrder, 'opening' | 'fills'>): Output[] =>
  opening.outputs.filter((_, index) => !fills.some((fill) => fill.outputIndex === index));

/** An order too large to judge keeps its first outputs and their number, so that its record stays small. */
export function keptOpening(opening: Recorded<Opening>): RecordedOpening {
  const { outputs, quote } = opening;
  let kept: RecordedOpening = opening;
  if (outputs.length > MAX_OUTPUTS)
    kept = { ...kept, outputs: outputs.slice(0, MAX_OUTPUTS), outputCount: outputs.length };
  if (quote?.outputs && quote.outputs.length > MAX_OUTPUTS)
    kept = { ...kept, quote: { ...quote, outputs: quote.outputs.slice(0, MAX_OUTPUTS) } };
  return kept;
}

/** Details that only one of the two reports gives are no contradiction. */
export function repeatOfOpening(recorded: RecordedOpening, reported: Recorded<Opening>): Repeat {
  const kept = keptOpening(reported);
  return compareFacts('The opening', withDetailsOf(recorded, kept), withDetailsOf(kept, recorded));
}

function withDetailsOf(opening: Opening, other: Opening): Opening {
  const outputs = opening.outputs.map((output, index) => {
    const { token, amount, recipient, settler, hash, settlerHash } = other.outputs[index] ?? {};
    return {
      ...output,
      token: output.token ?? token,
      amount: output.amount ?? amount,
      recipient: output.recipient ?? recipient,
      settler: output.settler ?? settler,
      hash: output.hash ?? hash,
      settlerHash: output.settlerHash ?? settlerHash,
    };
  });
  const quote = opening.quote && { ...opening.quote, outputs: opening.quote.outputs ?? other.quote?.outputs };
  const { inputSettler = other.inputSettler, otherOrigins = other.otherOrigins, segment = other.segment } = opening;
  return { ...opening, outputs, quote, inputSettler, otherOrigins, segment };
}
