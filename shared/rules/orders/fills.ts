import { compareFacts, type Repeat } from '../facts.ts';
import type { EarlyOrder, OpenedOrder, Order, RecordedFill } from './order.ts';
import { isOwn } from './outcome.ts';
import { MAX_OUTPUTS } from './terms.ts';

// Which output a fill is of, and what becomes of one that cannot be recorded.

/** The limit on fills that cannot be matched to a judged output: early ones by hash, and those past the 32nd output. */
const UNPLACED_KEPT = 2 * MAX_OUTPUTS;
/** Until the opening is known, any refused fill may turn out to be the solver's own, so several are kept. */
const REFUSED_KEPT = 8;

export interface Placed<O> {
  order: O;
  /** Why the fill is no new fact, if it is not. The order may still have changed, to remember a refusal. */
  repeat?: Repeat;
  /** The order has no such output, or no room for it. */
  isStray?: true;
}

const conflict = (message: string): Repeat => ({ status: 'conflict', message });
const nameOf = ({ outputIndex, outputHash }: RecordedFill) => `output ${outputIndex ?? outputHash}`;
const compareFills = (recorded: RecordedFill, fill: RecordedFill) =>
  compareFacts(
    `The fill of ${nameOf(fill)}`,
    { at: recorded.at, filler: recorded.filler },
    { at: fill.at, filler: fill.filler },
  );

export const withFill = (order: Order, fill: RecordedFill): Placed<Order> =>
  order.opening ? placeFill(order, fill) : keepForOpening(order, fill);

function keepForOpening(order: EarlyOrder, fill: RecordedFill): Placed<EarlyOrder> {
  const recorded = order.fills.find(
    (other) => other.outputIndex === fill.outputIndex && other.outputHash === fill.outputHash,
  );
  if (recorded) {
    const repeat = compareFills(recorded, fill);
    return { order: repeat.status === 'conflict' ? withRefused(order, fill) : order, repeat };
  }
  if (isJudged(fill) || order.fills.filter((other) => !isJudged(other)).length < UNPLACED_KEPT) {
    return { order: { ...order, fills: [...order.fills, fill] } };
  }
  const mayMatter = fill.outputIndex === undefined && !order.fillsDropped;
  return {
    order: mayMatter ? { ...order, fillsDropped: true } : order,
    repeat: conflict(`No more than ${UNPLACED_KEPT} fills are kept until the order is opened`),
    isStray: true,
  };
}

const isJudged = ({ outputIndex = MAX_OUTPUTS }: RecordedFill) => outputIndex < MAX_OUTPUTS;

/** The outputs that a fill is of. */
function indexesOf({ opening }: OpenedOrder, { outputIndex, outputHash }: RecordedFill): number[] {
  if (outputIndex !== undefined)
    return outputIndex < (opening.outputCount ?? opening.outputs.length) ? [outputIndex] : [];
  return opening.outputs.map((_, index) => index).filter((index) => opening.outputs[index]?.hash === outputHash);
}

function placeFill(order: OpenedOrder, fill: RecordedFill): Placed<OpenedOrder> {
  const indexes = indexesOf(order, fill);
  if (indexes.length === 0) {
    const last = (order.opening.outputCount ?? order.opening.outputs.length) - 1;
    const hint = fill.outputIndex === undefined ? '' : `: its last is ${last}`;
    return { order, repeat: conflict(`The order has no ${nameOf(fill)}${hint}`), isStray: true };
  }
  const recorded = order.fills.filter(({ outputIndex = -1 }) => indexes.includes(outputIndex));
  const clash = recorded.map((other) => compareFills(other, fill)).find(({ status }) => status === 'conflict');
  const known = clash ? withRefused(order, fill) : order;
  const unfilled = indexes.filter((index) => !recorded.some((other) => other.outputIndex === index));
  if (unfilled.length === 0) return { order: known, repeat: clash ?? { status: 'duplicate' } };
  if (unfilled.every((index) => index >= MAX_OUTPUTS) && order.fills.length >= UNPLACED_KEPT) {
    return { order, repeat: conflict(`No more fills are kept for an order of over ${MAX_OUTPUTS} outputs`) };
  }
  const { outputIndex: _, outputHash: __, ...unplaced } = fill;
  const placed = unfilled.map((outputIndex) => ({ outputIndex, ...unplaced }));
  return { order: { ...known, fills: order.fills.concat(placed) } };
}

/** Remembers a fill that was refused, if it is or may be the solver's own. */
export function withRefused<O extends Order>(order: O, fill: RecordedFill): O {
  const { refusedFills = [] } = order;
  const isWanted = order.opening
    ? refusedFills.length === 0 && isOwn(fill, order) && indexesOf(order, fill).length > 0
    : refusedFills.length < REFUSED_KEPT &&
      !refusedFills.some((other) => other.filler === fill.filler && nameOf(other) === nameOf(fill));
  return isWanted ? { ...order, refusedFills: [...refusedFills, fill] } : order;
}

/** Takes the fills that came before the opening again, as if they had come after it. */
export function withEarlyFills(order: OpenedOrder): OpenedOrder {
  if (order.fills.length === 0 && !order.refusedFills) return order;
  const bare: OpenedOrder = { ...order, fills: [], refusedFills: undefined };
  const filled = order.fills.reduce((known, fill) => placeFill(known, fill).order, bare);
  return (order.refusedFills ?? []).reduce(withRefused, filled);
}
