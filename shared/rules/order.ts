import { compareFacts, type Recorded, type Repeat } from './facts.ts';
import type { Chain, ScopeKey } from './ids.ts';
import type { Fill, Opening, Refund } from './order-facts.ts';
import type { OrderVerdict } from './outcome.ts';
import type { Entry } from './scope.ts';
import { MAX_OUTPUTS, type Terms } from './terms.ts';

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
  fills: readonly RecordedFill[];
  refund?: Recorded<Refund>;
  opening?: undefined;
}

export interface OpenedOrder extends Omit<EarlyOrder, 'opening'> {
  opening: RecordedOpening;
  terms: Terms;
  /** Its place in each of `scopesOf(order)`; empty if it was excluded from the start. */
  entries: readonly Entry[];
  verdict: OrderVerdict;
  backfilled?: true;
  /** When a sweep declared the wait over. */
  waitOverAt?: number;
  /** The destination chain whose indexer is still short of the wait's end. */
  heldBy?: Chain;
  /** The incident, or `operator`, that excuses it if it is missed. */
  excusedBy?: string;
}

export type Order = EarlyOrder | OpenedOrder;

export const destinationsOf = (opening: Opening): Chain[] => [...new Set(opening.outputs.map(({ chain }) => chain))];

export const scopesOf = (opening: Opening): ScopeKey[] => ['solver', ...destinationsOf(opening)];

/** An order too large to judge keeps its first outputs and their number, so that its record stays small. */
export function keptOpening(opening: Opening, recordedAt: number): RecordedOpening {
  const { outputs } = opening;
  if (outputs.length <= MAX_OUTPUTS) return { recordedAt, ...opening };
  return { ...opening, outputs: outputs.slice(0, MAX_OUTPUTS), outputCount: outputs.length, recordedAt };
}

/** Why a fill is not a new fact about this order, if it is not. */
export function repeatOfFill(order: Order, fill: Fill): Repeat | undefined {
  const { outputIndex } = fill;
  const outputs = order.opening && (order.opening.outputCount ?? order.opening.outputs.length);
  if (outputs !== undefined && outputIndex >= outputs) {
    return { status: 'conflict', message: `The order has no output ${outputIndex}: its last is ${outputs - 1}` };
  }
  const recorded = order.fills.find((other) => other.outputIndex === outputIndex);
  if (recorded) return compareFacts(`The fill of output ${outputIndex}`, recorded, fill);

  // Fills past the last output that can be judged decide nothing, so only a bounded number of them is kept.
  const beyond = (other: Fill) => other.outputIndex >= MAX_OUTPUTS;
  if (beyond(fill) && order.fills.filter(beyond).length >= MAX_OUTPUTS) {
    return { status: 'conflict', message: `No more fills are kept for an order of over ${MAX_OUTPUTS} outputs` };
  }
  return undefined;
}
