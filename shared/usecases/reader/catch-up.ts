import type { Block } from '../../outbound/chain-node.ts';
import { MINUTE, SECOND } from '../../rules/time.ts';
import { blockBefore } from './blocks.ts';
import { standingPlace } from './place.ts';
import { type Run, recordLogs } from './run.ts';

/**
 * A block's second reading counts only this long after its first. The next minute's run is late enough, and a run that
 * overlaps this one is not.
 */
const SECOND_READING_AFTER = 30 * SECOND;
/** A reader that is up to date has two minutes of blocks to read. */
const BACKLOG = 3 * MINUTE;

/**
 * Reads from the reader's place up to the confirmed block. A node may have a block some seconds before its logs. So new
 * blocks are read at once, so that fills count soon, and again by the next run, and only that moves the place.
 */
export async function catchUp(run: Run, confirmed: Block): Promise<void> {
  const { context, node, bookmark, ranges } = run;
  const now = context.clock.now();
  let place = await standingPlace(run, confirmed);
  const { seen, settlers } = bookmark.reader;
  const toReread = seen && now - seen.at >= SECOND_READING_AFTER ? seen.block : undefined;
  if (!seen || (toReread && confirmed.number > toReread.number)) bookmark.note({ seen: { block: confirmed, at: now } });
  const hasBacklog = confirmed.at - place.at > BACKLOG;

  let isAllStored = true;
  async function readForGood(until: Block): Promise<void> {
    for await (const { logs, readTo } of ranges.read({ settlers }, place.number + 1, until.number)) {
      // Moving the place part of the way costs a call, which is worth it only if the run may end before `until`.
      const next = readTo === until.number ? until : hasBacklog ? await node.block(readTo) : place;
      // One order that cannot be stored holds the place back. The others' fills are still worth having.
      isAllStored = (await recordLogs(run, logs)) && isAllStored;
      if (isAllStored && next.number > place.number) await bookmark.advanceTo(next);
      place = next;
    }
  }
  if (toReread && toReread.number <= confirmed.number) await readForGood(toReread);
  // Blocks that are a minute old need no second reading.
  if (hasBacklog) await readForGood(await blockBefore(node, confirmed, now - MINUTE, { early: place }));

  for await (const { logs } of ranges.read({ settlers }, place.number + 1, confirmed.number)) {
    // An undated log is left to its second reading, so that its block is asked for once.
    await recordLogs(
      run,
      logs.filter(({ at }) => at !== undefined),
    );
  }
}
