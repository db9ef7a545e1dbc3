import { type Block, type ChainNode, type Connect, NodeFailure, type SettlerLog } from '../../outbound/chain-node.ts';
import { rpcNode } from '../../outbound/rpc-node.ts';
import type { Chain } from '../../rules/ids.ts';
import { DAY, MINUTE, SECOND } from '../../rules/time.ts';
import { READERS, type Reader, readers } from '../../store/kinds/readers.ts';
import { rpcEndpoints } from '../../store/kinds/rpc-endpoints.ts';
import { getOne, scan, within } from '../../store/read.ts';
import type { Context } from '../context.ts';
import { report } from '../report.ts';
import { blockBefore, checkChain, OutOfTime, patient } from './calls.ts';
import { Bookmark, Overtaken } from './place.ts';
import { eventsOf, Ranges } from './ranges.ts';

/** A call that is begun just before the end still finishes before the next minute. */
const READING_BUDGET = 40 * SECOND;
/** A block is read for the last time at least this long after it was first seen. Less than the minute between runs. */
const SETTLING = 30 * SECOND;
/** A reader that has not looked for this long is catching up. */
const OUT_OF_DATE = 5 * MINUTE;
/** Short of the five minutes by which a fact may be ahead of the clock. */
const MOST_AHEAD = 4 * MINUTE;

/** How many minutes of blocks before its place a run looks at once more, and how many logs that should come to at most. */
const LOOK_BACK = { minutes: 10, logs: 500 };

const NOT_STORED = "What was read could not be stored. Fillwatch's own log says why";

/** The block that a run went on from is no longer the chain's. The next run goes back. */
class Replaced extends Error {}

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
  const node = patient(direct, context.clock, deadline, signal);
  const [bookmark, ranges] = [new Bookmark(context, reader), new Ranges(node, reader.settlers, reader.span)];
  const overtime = patient(direct, context.clock, Number.POSITIVE_INFINITY, signal);
  const learnt = { ranAt: context.clock.now(), failing: undefined };
  const run: Run = { context, node, overtime, bookmark, ranges, learnt };
  try {
    // An endpoint that was failing gets one call to show that it is back.
    const head = await (reader.failing ? direct : node).block('latest');
    if (reader.checkedEndpoint !== endpoint.setAt) await checkChain(node, chain);
    run.learnt.checkedEndpoint = endpoint.setAt;
    await catchUp(run, head);
    ranges.span = undefined;
  } catch (error) {
    if (error instanceof Overtaken || signal?.aborted) return;
    if (error instanceof NodeFailure) fail(run, error.message);
    else if (!(error instanceof OutOfTime || error instanceof Replaced)) fail(run, NOT_STORED, error);
    else if (!run.hasRead) fail(run, 'The RPC endpoint gave no logs in the time that a run has');
  }
  await bookmark.save({ ...run.learnt, span: ranges.span });
}

interface Run {
  context: Context;
  node: ChainNode;
  /** The same node with no deadline, for the one call that finishes a range which is already stored. */
  overtime: ChainNode;
  bookmark: Bookmark;
  ranges: Ranges;
  /** Saved as the run ends, however it ends. */
  learnt: Partial<Reader>;
  hasRead?: true;
  /** Some log was not stored. */
  hasGap?: true;
}

function fail({ context, bookmark, learnt }: Run, message: string, error?: unknown): void {
  Object.assign(learnt, { failing: true, lastError: { at: context.clock.now(), message } });
  context.log[error ? 'error' : 'warn']('A reader failed', { chain: bookmark.reader.chain, cause: message, error });
}

/**
 * A node that lacks a block's logs may answer with too few and no error. So new blocks are read at once, so that fills
 * count soon; again by the next run, which moves the place; and along with the newest blocks for some minutes more.
 */
async function catchUp(run: Run, latest: Block): Promise<void> {
  const { context, node, bookmark, ranges, learnt } = run;
  const now = context.clock.now();
  const head = latest.at > now + MOST_AHEAD ? await blockBefore(node, latest, now) : latest;
  const confirmed = Math.min(head.number, latest.number - bookmark.reader.confirmations);
  let place = await standingPlace(run, head);
  const { seen, span, failing } = bookmark.reader;
  const isCatchingUp = !seen || failing || span !== undefined || now - seen.at > OUT_OF_DATE;

  async function record(logs: readonly SettlerLog[]): Promise<void> {
    // One order that cannot be stored holds the place back. The others' fills are still worth having.
    await report(context, await eventsOf(node, logs)).catch((error) => {
      if (!run.hasGap) fail(run, NOT_STORED, error);
      run.hasGap = true;
    });
    run.hasRead = true;
  }
  let settledLogs = 0;
  const settle = (until: number) =>
    ranges.each(place.number, Math.min(until, confirmed), async (logs, last) => {
      await record(logs);
      // A reorganisation in the middle of a run would leave the new place standing, with replaced blocks behind it.
      if (last.hash !== seen?.block.hash && !(await stands(run.overtime, place))) throw new Replaced();
      settledLogs += logs.length;
      // The replaced blocks lie after the place, and have just been read anew.
      if (last.number === seen?.block.number && last.hash !== seen.block.hash) noteReorganisation(run, last);
      if (!run.hasGap) await bookmark.advanceTo(last);
      place = last;
    });

  if (seen && now - seen.at >= SETTLING) await settle(seen.block.number);
  if (isCatchingUp) await settle((await blockBefore(node, head, now - MINUTE)).number);
  // Too soon, or with a chain that has become shorter, what the last run saw is left for the next to check.
  if (seen && (now - seen.at < SETTLING || confirmed < seen.block.number)) return;

  learnt.seen = { block: place, at: now };
  const minutes = Math.min(LOOK_BACK.minutes, Math.floor(LOOK_BACK.logs / (settledLogs + 1)));
  const lookBack = Math.min(minutes * Math.max(0, confirmed - place.number), ranges.span ?? place.number, place.number);
  await ranges.each(place.number - lookBack, confirmed, async (logs, last) => {
    // An undated refund is left to the reading that moves the place, so that its block is asked for once.
    await record(logs.filter(({ at }) => at !== undefined));
    if (last.number > place.number) learnt.seen = { block: last, at: now };
  });
}

const stands = async (node: ChainNode, { number, hash }: Block) => (await node.block(number)).hash === hash;

/** The block to go on from: the reader's place, unless it has none yet or the chain no longer has that block. */
async function standingPlace(run: Run, head: Block): Promise<Block> {
  const { node, bookmark } = run;
  const { chain, place, trail, startAt } = bookmark.reader;
  if (!place) {
    // A run that is cut short in this search has gained nothing, so a block that is somewhat too early will do.
    const start = await blockBefore(node, head, startAt - SECOND, (head.at - startAt) / 4);
    await bookmark.advanceTo(start);
    return start;
  }
  if (await stands(node, place)) return place;

  await checkChain(node, chain);
  noteReorganisation(run, place);
  for (const earlier of trail.toReversed()) {
    if (!(await stands(node, earlier))) continue;
    await bookmark.rewindTo(earlier, earlier.at);
    return earlier;
  }
  await bookmark.rewindTo(undefined, (trail[0] ?? place).at - DAY);
  return standingPlace(run, head);
}

function noteReorganisation({ context, bookmark, learnt }: Run, { number }: Block): void {
  const message = `A reorganisation deeper than the confirmations replaced block ${number}, which had been read`;
  learnt.lastError = { at: context.clock.now(), message };
  context.metrics.add('DeepReorganisations');
  context.log.warn(message, { chain: bookmark.reader.chain });
}
