import { type Block, type Connect, NodeFailure } from '../../outbound/chain-node.ts';
import { rpcNode } from '../../outbound/rpc-node.ts';
import type { Chain } from '../../rules/ids.ts';
import { MINUTE, SECOND } from '../../rules/time.ts';
import { noteStandstill } from '../../rules/unfilled/pulse.ts';
import type { Tx } from '../../store/draft.ts';
import { chainProgress } from '../../store/kinds/chains.ts';
import { READERS, type Reader, readers } from '../../store/kinds/readers.ts';
import { rpcEndpoints } from '../../store/kinds/rpc-endpoints.ts';
import { getOne, scan, within } from '../../store/read.ts';
import { transactAll } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { onLedger } from '../ledger/ledger.ts';
import { askAboutOrders } from './ask.ts';
import { confirmedBlock } from './blocks.ts';
import { Bookmark, Overtaken } from './bookmark.ts';
import { checkChain, OutOfTime, withRetries } from './calls.ts';
import { catchUp } from './catch-up.ts';
import { LogRanges } from './ranges.ts';
import { fail, NOT_STORED, type Run } from './run.ts';

/** A call that is begun just before the end still finishes before the next minute. */
const READING_BUDGET = 40 * SECOND;
/** The nodes behind one endpoint differ by a few blocks. One that is this far behind is not to be read. */
const STALE_AFTER = MINUTE;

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
      readChain(context, chain, deadline, options).catch(async (error) => {
        if (error instanceof Overtaken) return;
        context.log.error('A reader could not keep its place', { chain, error });
        await transactAll(context, [(tx) => noteLag(tx, chain, true)]);
      }),
    ),
  );
}

/** While a reader lags, the lack of a fill makes no order to its chain overdue. */
function noteLag(tx: Tx, chain: Chain, isLagging: boolean): void {
  const progress = tx.peek(chainProgress, { chain });
  if (!progress?.settlers || isLagging === (progress.isLagging ?? false)) return;
  tx.put(chainProgress, { ...progress, isLagging: isLagging || undefined });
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
  let hasCaughtUp = false;
  try {
    // An endpoint that was failing gets one call to show that it is back.
    const head = await (reader.failing ? direct : node).block('latest');
    if (!isChecked) await checkChain(node, chain);
    bookmark.note({ checkedEndpoint: endpoint.setAt });
    noteHead(run, head);
    const confirmed = await confirmedBlock(node, head, reader.confirmations, context.clock.now());
    // A failure on the newest blocks must not hold the orders that the progress has already passed.
    try {
      await catchUp(run, confirmed);
      hasCaughtUp = !bookmark.reader.failing;
    } finally {
      await askAboutOrders(run, head, confirmed);
    }
  } catch (error) {
    if (error instanceof Overtaken || signal?.aborted) return;
    failFor(run, reader, error);
  }
  const { headAt } = bookmark.reader;
  await bookmark.save(
    { width: ranges.width },
    onLedger(context, (ledger, tx) => {
      if (headAt !== undefined && headAt === reader.headAt) noteStandstill(ledger, chain, headAt);
      noteLag(tx, chain, !hasCaughtUp);
    }),
  );
}

/** Keeps the newest block's time, which never goes back: a node may give an old block as its latest. */
function noteHead({ context, bookmark }: Run, head: Block): void {
  const [now, { headAt = 0 }] = [context.clock.now(), bookmark.reader];
  if (head.at < headAt - STALE_AFTER) throw new NodeFailure('lacking', 'gave an old block as its latest');
  if (head.at > headAt) bookmark.note({ headAt: Math.min(head.at, now), headSeenAt: now });
}

/** Running out of time is a failure only if the chain grows faster than it is read. */
function failFor(run: Run, before: Reader, error: unknown): void {
  if (error instanceof NodeFailure) fail(run, error.message);
  else if (error instanceof OutOfTime) {
    run.ranges.tryWider();
    const readTo = ({ place }: Reader) => place?.at ?? before.startAt;
    const gained = readTo(run.bookmark.reader) - readTo(before);
    if (gained < MINUTE) fail(run, 'The RPC endpoint is too slow, or its ranges too narrow, to keep up with the chain');
  } else fail(run, NOT_STORED, error);
}
