import { type Block, type BlockTag, type ChainNode, NodeFailure } from '../../outbound/chain-node.ts';
import type { Chain } from '../../rules/ids.ts';
import type { Clock } from '../../store/store.ts';

/** The waits between tries add up to over a second, since most rate limits count calls a second. */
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
    hasCode: (...account) => ask(() => node.hasCode(...account)),
    block: (number) => ask(() => node.block(number)),
    logs: (...range) => ask(() => node.logs(...range)),
    isFilled: (...output) => ask(() => node.isFilled(...output)),
    canTransfer: (...transfer) => ask(() => node.canTransfer(...transfer)),
  };
}

/** A node may keep the state of only its last few blocks, and one that lags lacks the newest. */
const DEEPEST_STATE = 8;

export type AskState = <Answer>(call: (block: BlockTag) => Promise<Answer>) => Promise<Answer>;

/**
 * Asks about the state as of a named block, no older than `oldest`, so that a node which lags cannot answer from before
 * that. If the block is refused, as it is by a node that has no state but the latest, it asks about the latest.
 */
export function stateNear(head: Block, oldest: number): AskState {
  const recent = Math.max(oldest, head.number - DEEPEST_STATE);
  const instead: Partial<Record<NodeFailure['kind'], BlockTag>> = { refused: 'latest', lacking: oldest };
  let served: BlockTag = recent;
  return async (call) => {
    if (served !== recent) return call(served);
    try {
      return await call(recent);
    } catch (error) {
      const other = (error instanceof NodeFailure ? instead[error.kind] : undefined) ?? recent;
      if (other === recent) throw error;
      const answer = await call(other);
      served = other;
      return answer;
    }
  };
}

export async function checkChain(node: ChainNode, chain: Chain): Promise<void> {
  const found = `eip155:${await node.chainId()}`;
  if (found !== chain) throw new NodeFailure('refused', `is another chain's: it serves ${found}, not ${chain}`);
}
