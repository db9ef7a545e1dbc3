import { type Block, type ChainNode, NodeFailure } from '../../outbound/chain-node.ts';
import { MINUTE, SECOND } from '../../rules/time.ts';

// Finding a block. Every call counts, since a slow node answers only a few in one run.

/** Some chains make blocks only on demand, so a block of this age is confirmed however few follow it. */
const CONFIRMED_BY_AGE = 10 * MINUTE;
/** Blocks dated further ahead of the clock are left for later, since a fact five minutes ahead would be refused. */
const MOST_AHEAD = 4 * MINUTE;
const MOST_BLOCKS_OF_LAG = 2048;

/** A node that has pruned a block may say so with an error, in its own words. */
const blockIfHeld = (node: ChainNode, number: number): Promise<Block | undefined> =>
  node.block(number).catch((error) => {
    if (error instanceof NodeFailure && (error.kind === 'lacking' || error.kind === 'refused')) return undefined;
    throw error;
  });

/**
 * A block made at `at`, or up to `slack` before it, or else the last one before it. If the node has none so old, it is
 * the oldest that the node has. Each guess assumes an even pace between `newest` and the block that was seen last.
 */
export async function blockBefore(
  node: ChainNode,
  newest: Block,
  at: number,
  { slack = 30 * SECOND, early }: { slack?: number; early?: Block } = {},
): Promise<Block> {
  let [late, last] = [newest, early];
  /** No block up to this one is wanted: it is `early` or before it, or it is pruned. */
  let floor = early?.number ?? -1;
  if (newest.at <= at) return newest;
  while (late.number - floor > 1 && !(early && at - early.at <= slack)) {
    const pace = last ? (newest.at - last.at) / (newest.number - last.number) : SECOND;
    const guess = Math.max(0, Math.floor(newest.number - (newest.at - at + slack / 2) / pace));
    const number = guess > floor && guess < late.number ? guess : Math.floor((floor + late.number) / 2);
    const block = await blockIfHeld(node, number);
    if (block && block.at > at) late = block;
    else [floor, early] = [number, block ?? early];
    last = block ?? last;
  }
  return early ?? late;
}

/** The newest block that may be read. */
export async function confirmedBlock(node: ChainNode, head: Block, confirmations: number, now: number): Promise<Block> {
  const oldEnough = now - CONFIRMED_BY_AGE;
  if (head.at <= oldEnough) return head;
  const deep = confirmations === 0 ? head : await heldAtOrBefore(node, Math.max(0, head.number - confirmations));
  if (deep.at > now + MOST_AHEAD) return blockBefore(node, deep, now);
  return deep.at > oldEnough ? deep : blockBefore(node, head, oldEnough, { early: deep });
}

/** Behind one endpoint, the node that answers this call may lag the one that gave the head. */
export async function heldAtOrBefore(node: ChainNode, number: number): Promise<Block> {
  for (let lag = 0; lag <= MOST_BLOCKS_OF_LAG; lag = Math.max(8, 4 * lag)) {
    const block = await blockIfHeld(node, Math.max(0, number - lag));
    if (block) return block;
  }
  return node.block(number);
}
