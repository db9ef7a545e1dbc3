import { compareFacts, type Recorded, type Repeat } from '../facts.ts';
import type { Chain, ScopeKey } from '../ids.ts';
import type { Excuse } from '../operator/excuse.ts';
import type { Incident } from '../operator/incident.ts';
import type { Entry } from '../scopes/scope.ts';
import type { Fill, Opening, Output, Refund, Withdrawal } from './facts.ts';
import type { OrderVerdict } from './outcome.ts';
import { type CountedTerms, MAX_OUTPUTS, type Terms } from './terms.ts';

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
  refund?: Recorded<Refund>;
  withdrawal?: Recorded<Withdrawal>;
  opening?: undefined;
}

/** The order waits for this chain's reader to ask whether its outputs were filled, or whether its inputs were deposited. */
export interface Question {
  state: 'settler' | 'escrow';
  chain: Chain;
}

export const UNSEEN_CAUSES = [
  'dropped',
  'unwatched',
  'no_hash',
  'other_settler',
  'other_id',
  'too_early',
  'no_log',
  'stopped',
] as const;

/** Why Fillwatch would not have seen a fill on this chain. */
export interface Unseen {
  cause: (typeof UNSEEN_CAUSES)[number];
  chain: Chain;
}

/** How far the wait for an order's fills has come. `overdueAt` is when a sweep found it overdue, if one has. */
export type Wait = { overdueAt?: number } & (
  | { state: 'overdue' }
  /** It would be judged, but this destination has not been read far enough. */
  | { state: 'indexer'; chain: Chain }
  | Question
  /** The settler had this output's fill on record by `block`, and its log is looked for next at `lookAt`. */
  | { state: 'log'; chain: Chain; outputIndex: number; block: number; lookAt: number }
  /** The chains have confirmed that it is unfilled, and the next sweep judges it. */
  | { state: 'answered' }
  | { state: 'over'; at: number }
  /** It is over, but the escrow never took the inputs, so nobody could have been paid for a fill. */
  | { state: 'unfunded'; at: number }
  /** It is over, but Fillwatch would not have seen an output's fill, so the lack of one is no evidence. */
  | { state: 'unseen'; at: number; unseen?: Unseen }
);

export interface OpenedOrder extends Omit<EarlyOrder, 'opening'> {
  opening: RecordedOpening;
  terms: Terms;
  /** Its place in each of `scopesOf(order)`; empty if it was excluded from the start. */
  entries: readonly Entry[];
  verdict: OrderVerdict;
  backfilled?: true;
  /** The first fill of the solver's own that named an output which the order lacks. It is shown, and decides nothing. */
  strayFill?: RecordedFill;
  /** Absent until a sweep finds it overdue, or it has to wait for something. */
  wait?: Wait;
  /** The incident, `operator` or `blackout` that excuses it if it is missed. */
  excusedBy?: Excuse;
  /** That incident or blackout as it stood then. It has no `to` if it had not ended. */
  excusedFor?: Omit<Incident, 'id' | 'solverId'>;
}

export type Order = EarlyOrder | OpenedOrder;

/** An order that was not excluded from the start. */
export type CountedOrder = OpenedOrder & { terms: CountedTerms };

export const isCounted = (order: Order | undefined): order is CountedOrder =>
  order?.opening !== undefined && !order.terms.exclusion;

/** When the wait was declared over, if it has been. */
export const waitOverAt = ({ wait }: OpenedOrder): number | undefined => (wait && 'at' in wait ? wait.at : undefined);

export const destinationsOf = (opening: Opening): Chain[] => {
  const chains = opening.outputs.map(({ chain }) => chain);
  return chains.length > 1 ? [...new Set(chains)] : chains;
};

export const scopesOf = (opening: Opening): ScopeKey[] => ['solver', ...destinationsOf(opening)];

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
    const { token, amount, settler, hash, settlerHash } = other.outputs[index] ?? {};
    return {
      ...output,
      token: output.token ?? token,
      amount: output.amount ?? amount,
      settler: output.settler ?? settler,
      hash: output.hash ?? hash,
      settlerHash: output.settlerHash ?? settlerHash,
    };
  });
  const quote = opening.quote && { ...opening.quote, outputs: opening.quote.outputs ?? other.quote?.outputs };
  const { inputSettler = other.inputSettler, otherOrigins = other.otherOrigins } = opening;
  return { ...opening, outputs, quote, inputSettler, otherOrigins };
}
