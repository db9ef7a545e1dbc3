import { type Block, type ChainNode, NodeFailure } from '../../outbound/chain-node.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../rules/time.ts';
import { timeInWords } from '../../views/words.ts';
import { blockBefore } from './blocks.ts';
import { checkChain } from './calls.ts';
import type { Run } from './run.ts';

/**
 * A reader begins this much early, for orders that are not reported or not in the index yet, and for a fill that was
 * made before the venue saw its order.
 */
export const HEAD_START = HOUR;
const TRAIL = { length: 4, spacing: 20 * MINUTE };

const stands = async (node: ChainNode, { number, hash }: Block) => (await node.block(number)).hash === hash;

/** The block to go on from: the reader's place, unless it has none yet or a reorganisation has replaced what it read. */
export async function standingPlace(run: Run, confirmed: Block): Promise<Block> {
  const { context, node, bookmark } = run;
  const { chain, place, seen, trail } = bookmark.reader;
  if (!place) return firstPlace(run, confirmed);

  // A block's hash depends on all earlier blocks, so checking the newest one finds any reorganisation.
  const newest = seen && seen.block.number >= place.number ? seen.block : place;
  if (await stands(node, newest)) {
    const isSpaced = place.at - (trail.at(-1)?.at ?? Number.NEGATIVE_INFINITY) >= TRAIL.spacing;
    if (isSpaced) bookmark.note({ trail: [...trail, place].slice(-TRAIL.length) });
    return place;
  }

  await checkChain(node, chain);
  const message = `A reorganisation deeper than the confirmations replaced block ${newest.number}`;
  bookmark.note({ lastError: { at: context.clock.now(), message } });
  context.metrics.add('DeepReorganisations');
  context.log.warn(message, { chain });
  for (const earlier of trail.toReversed()) {
    if (!(await stands(node, earlier))) continue;
    await bookmark.rewindTo(earlier, earlier.at);
    return earlier;
  }
  await bookmark.rewindTo(undefined, (trail[0] ?? place).at - DAY);
  return firstPlace(run, confirmed);
}

/**
 * Finds the block to begin at. A pruned node may lack the blocks of the head start, which is tolerated. If it lacks
 * blocks that a pending order's fill could be in, the reader fails.
 */
async function firstPlace({ node, bookmark }: Run, confirmed: Block): Promise<Block> {
  const { startAt } = bookmark.reader;
  const start = await blockBefore(node, confirmed, startAt - SECOND, { slack: (confirmed.at - startAt) / 4 });
  if (start.number > 0 && start.at > startAt + HEAD_START) {
    const needed = timeInWords(startAt + HEAD_START);
    throw new NodeFailure('lacking', `has pruned the blocks from ${needed}. Set one that keeps a longer history`);
  }
  await bookmark.startFrom(start);
  return start;
}
