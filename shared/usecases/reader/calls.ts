import { type ChainNode, NodeFailure } from '../../outbound/chain-node.ts';
import type { Chain } from '../../rules/ids.ts';
import type { Clock } from '../../store/store.ts';

/** Together over a second, which is what most rate limits count in. */
const WAITS = [100, 300, 900];

/** A run's time is up. What is left is for the next. */
export class OutOfTime extends Error {}

/** The same node, asked again when it is busy, and not at all after the deadline. */
export function withRetries(node: ChainNode, clock: Clock, deadline: number, signal?: AbortSignal): ChainNode {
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
    logs: (...range) => ask(() => node.logs(...range)),
    isFilled: (...output) => ask(() => node.isFilled(...output)),
    isDeposited: (...order) => ask(() => node.isDeposited(...order)),
  };
}

export async function checkChain(node: ChainNode, chain: Chain): Promise<void> {
  const found = `eip155:${await node.chainId()}`;
  if (found !== chain) throw new NodeFailure('refused', `is another chain's: it serves ${found}, not ${chain}`);
}
