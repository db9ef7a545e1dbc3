import { type Connect, NodeFailure } from '../../outbound/chain-node.ts';
import { rpcNode } from '../../outbound/rpc-node.ts';
import type { Chain } from '../../rules/ids.ts';
import { MINUTE, SECOND } from '../../rules/time.ts';
import { noteHead } from '../../rules/unfilled/pulse.ts';
import { READERS, readers } from '../../store/kinds/readers.ts';
import { rpcEndpoints } from '../../store/kinds/rpc-endpoints.ts';
import { getOne, scan, within } from '../../store/read.ts';
import type { Context } from '../context.ts';
import { withLedger } from '../ledger/ledger.ts';
import { askSettlers } from './ask.ts';
import { confirmedBlock } from './blocks.ts';
import { Bookmark, Overtaken } from './bookmark.ts';
import { checkChain, OutOfTime, withRetries } from './calls.ts';
import { catchUp } from './catch-up.ts';
import { LogRanges } from './ranges.ts';
import { fail, NOT_STORED, type Run } from './run.ts';

/** A call that is begun just before the end still finishes before the next minute. */
const READING_BUDGET = 40 * SECOND;
interface Options {
  /** Ends the runs early. */
  signal?: AbortSignal;
  connect?: Connect;
  /** A shorter time-out for an endpoint whose last run failed. */
  timeoutIfFailing?: number;
}

export const chainsWithReaders = async (context: Context): Promise<Chain[]> =>
  (await scan(context, within(READERS), Number.POSITIVE_INFINITY)).map(({ sk }) => sk as Chain);

/** One run of every reader, side by side. A chain that fails or is slow holds up no other. */
export async function readChains(context: Context, options: Options = {}): Promise<void> {
  const deadline = context.clock.elapsed() + READING_BUDGET;
  await Promise.all(
    (await chainsWithReaders(context)).map((chain) =>
      readChain(context, chain, deadline, options).catch((error) => {
        if (!(error instanceof Overtaken)) context.log.error('A reader could not keep its place', { chain, error });
      }),
    ),
  );
}

async function readChain(context: Context, chain: Chain, deadline: number, options: Options): Promise<void> {
  const { signal, timeoutIfFailing, connect = (url, timeout) => rpcNode(url, { signal, timeout }) } = options;
  const [reader, endpoint] = await Promise.all([
    getOne(context, readers, { chain }),
    getOne(context, rpcEndpoints, { chain }),
  ]);
  if (!reader || !endpoint) return;
  const direct = connect(endpoint.url, reader.failing ? timeoutIfFailing : undefined);
  const node = withRetries(direct, context.clock, deadline, signal);
  // Another endpoint has another cap, and may be another chain's.
  const isChecked = reader.checkedEndpoint === endpoint.setAt;
  const ranges = new LogRanges(node, isChecked ? reader.width : undefined);
  const bookmark = new Bookmark(context, { ...reader, ranAt: context.clock.now(), failing: undefined });
  const run: Run = { context, node, bookmark, ranges, deadline };
  try {
    // An endpoint that was failing gets one call to show that it is back.
    const head = await (reader.failing ? direct : node).block('latest');
    if (!isChecked) await checkChain(node, chain);
    bookmark.note({ checkedEndpoint: endpoint.setAt, headAt: head.at });
    await withLedger(context, (ledger) => noteHead(ledger, chain, head.at));
    const confirmed = await confirmedBlock(node, head, reader.confirmations, context.clock.now());
    // A failure on the newest blocks must not hold the orders that the progress has already passed.
    await catchUp(run, confirmed).finally(() => askSettlers(run, head, confirmed));
  } catch (error) {
    if (error instanceof Overtaken || signal?.aborted) return;
    if (error instanceof OutOfTime) ranges.tryWider();
    const gained = (bookmark.reader.place?.at ?? reader.startAt) - (reader.place?.at ?? reader.startAt);
    if (error instanceof NodeFailure) fail(run, error.message);
    else if (!(error instanceof OutOfTime)) fail(run, NOT_STORED, error);
    else if (gained < MINUTE)
      fail(run, 'The RPC endpoint is too slow, or its ranges too narrow, to keep up with the chain');
  }
  await bookmark.save({ width: ranges.width });
}
