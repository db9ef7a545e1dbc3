import { type Block, type ChainNode, NodeFailure } from '../../outbound/chain-node.ts';
import type { Chain } from '../../rules/ids.ts';
import { SECOND } from '../../rules/time.ts';
import type { Clock } from '../../store/store.ts';

/** Together over a second, which is what most rate limits count in. */
const WAITS = [100, 300, 900];

/** A run's time is up. What is left is for the next. */
export class OutOfTime extends Error {}

/** The same node, asked again when it is busy, and not at all after the deadline. */
export function patient(node: ChainNode, clock: Clock, deadline: number, signal?: AbortSignal): ChainNode {
  async function ask<Answer>(call: () => Promise<Answer>, [wait, ...later] = WAITS): Promise<Answer> {
    if (clock.elapsed() >= deadline || signal?.aborted) throw new OutOfTime();
    try {
      return await call();
    } catch (error) {
      const mayPass = error instanceof NodeFailure && (error.kind === 'busy' || error.kind === 'limited');
      if (!mayPass || wait === undefined) throw error;
      await clock.sleep(wait);
      return ask(call, later);
    }
  }
  return {
    chainId: () => ask(() => node.chainId()),
    hasCode: (address) => ask(() => node.hasCode(address)),
    block: (number) => ask(() => node.block(number)),
    logs: (settlers, from, to) => ask(() => node.logs(settlers, from, to)),
  };
}

export async function checkChain(node: ChainNode, chain: Chain): Promise<void> {
  const found = `eip155:${await node.chainId()}`;
  if (found !== chain) throw new NodeFailure('refused', `is another chain's: it serves ${found}, not ${chain}`);
}

/** A block made at `at` or shortly before, or else the chain's first. It looks back from `head`: nodes prune old blocks. */
export async function blockBefore(node: ChainNode, head: Block, at: number, nearEnough = 30 * SECOND): Promise<Block> {
  async function ifEarlyEnough(number: number): Promise<Block | undefined> {
    const block = await node.block(number).catch((error) => {
      // A block that a node does not have yet is too late to be of use.
      if (!(error instanceof NodeFailure && error.kind === 'behind' && number > 0)) throw error;
    });
    return block && (block.at <= at || number === 0) ? block : undefined;
  }
  let [before, tooLate] = [head.at <= at ? head : undefined, head.number];
  for (let step = 64; !before; step *= 4) {
    const number = Math.max(0, tooLate - step);
    before = await ifEarlyEnough(number);
    if (!before) tooLate = number;
  }
  while (at - before.at > nearEnough && tooLate - before.number > 1) {
    const middle = Math.floor((before.number + tooLate) / 2);
    const block = await ifEarlyEnough(middle);
    if (block) before = block;
    else tooLate = middle;
  }
  return before;
}
