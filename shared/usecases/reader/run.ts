import type { Block, ChainNode, SettlerLog } from '../../outbound/chain-node.ts';
import { DAY, MINUTE, SECOND } from '../../rules/time.ts';
import type { Reader } from '../../store/kinds/readers.ts';
import type { Context } from '../context.ts';
import { report } from '../report.ts';
import type { Bookmark } from './bookmark.ts';
import { blockBefore, checkChain } from './calls.ts';
import { eventsOf, type LogRanges } from './ranges.ts';

// One run of one reader: from its place up to the newest confirmed block.

/** The place passes a block only on a reading this long after the first. Less than the minute between runs. */
const SETTLING = 30 * SECOND;
/** A reader that has not looked for this long is catching up. */
const OUT_OF_DATE = 5 * MINUTE;
/** Blocks dated further ahead of the clock are left for later, since a fact five minutes ahead would be refused. */
const HEAD_MOST_AHEAD = 4 * MINUTE;

/** A run reads again up to this many minutes of blocks before its place: fewer if they would hold more logs than this. */
const LOOK_BACK = { minutes: 10, logs: 500 };

export const NOT_STORED = "What was read could not be stored. Fillwatch's own log says why";

/** The block that a run went on from is no longer the chain's. The next run goes back. */
export class Replaced extends Error {}

export interface Run {
  context: Context;
  node: ChainNode;
  /** The same node with no deadline, for the one call that finishes a range which is already stored. */
  overtime: ChainNode;
  bookmark: Bookmark;
  ranges: LogRanges;
  /** Saved as the run ends, however it ends. */
  learnt: Partial<Reader>;
  hasRead?: true;
  /** Some log was not stored. */
  hasUnstored?: true;
}

export function fail({ context, bookmark, learnt }: Run, message: string, error?: unknown): void {
  Object.assign(learnt, { failing: true, lastError: { at: context.clock.now(), message } });
  context.log[error ? 'error' : 'warn']('A reader failed', { chain: bookmark.reader.chain, cause: message, error });
}

/**
 * A node that lacks a block's logs may answer with too few and no error. So new blocks are read at once, so that fills
 * count soon; again by the next run, which moves the place; and along with the newest blocks for some minutes more.
 */
export async function catchUp(run: Run, latest: Block): Promise<void> {
  const { context, node, bookmark, ranges, learnt } = run;
  const now = context.clock.now();
  const head = latest.at > now + HEAD_MOST_AHEAD ? await blockBefore(node, latest, now) : latest;
  const confirmed = Math.min(head.number, latest.number - bookmark.reader.confirmations);
  let place = await standingPlace(run, head);
  const { seen, span, failing } = bookmark.reader;
  const isCatchingUp = !seen || failing || span !== undefined || now - seen.at > OUT_OF_DATE;

  async function record(logs: readonly SettlerLog[]): Promise<void> {
    // One order that cannot be stored holds the place back. The others' fills are still worth having.
    await report(context, await eventsOf(node, logs)).catch((error) => {
      if (!run.hasUnstored) fail(run, NOT_STORED, error);
      run.hasUnstored = true;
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
      if (!run.hasUnstored) await bookmark.advanceTo(last);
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
