import type { ChainState } from '../contract/readers.ts';
import { MINUTE } from '../rules/time.ts';
import { type ChainProgress, furthestRead } from '../store/kinds/chains.ts';
import type { Reader } from '../store/kinds/readers.ts';
import { timeInWords } from './words.ts';

// Whether a chain is being read and, if not, why. Every page and command takes it from here.

/** Waiting for confirmations makes a steady lag of some minutes, which is no fault. */
export const LONGEST_LAG = 10 * MINUTE;
const LONGEST_SILENCE = 5 * MINUTE;
const LONGEST_BLOCK_TIME = 2 * MINUTE;

export const CHAIN_STATE_NAMES: Record<ChainState['state'], string> = {
  failing: 'Reader failing',
  stalled: 'No new blocks',
  behind: 'Indexer behind',
  stopped: 'Reader stopped',
  unwatched: 'Not watched',
  starting: 'Starting',
  current: 'Current',
};

const CURRENT: ChainState = { state: 'current', cause: null };

export function readerState(reader: Reader, progress: ChainProgress | undefined, now: number): ChainState {
  const { ranAt, setAt, headAt, headSeenAt, place, startAt } = reader;
  if (now - (ranAt ?? setAt) >= LONGEST_SILENCE && now - setAt >= LONGEST_SILENCE) {
    return { state: 'failing', cause: `Its reader has not run since ${timeInWords(ranAt ?? setAt)}.` };
  }
  if (reader.failing) return { state: 'failing', cause: `${reader.lastError?.message}.` };
  if (ranAt === undefined) return { state: 'starting', cause: 'Its reader runs within a minute.' };
  if (headAt !== undefined && ranAt - (headSeenAt ?? headAt) >= LONGEST_BLOCK_TIME) {
    const cause = `Its node has had no new block since ${timeInWords(headAt)}: the chain is idle or has stopped, or the node is stuck.`;
    return { state: 'stalled', cause };
  }
  if (now - (place?.at ?? startAt) <= LONGEST_LAG) return CURRENT;
  if (now - ((progress && furthestRead(progress)) ?? 0) <= LONGEST_LAG) {
    return { state: 'starting', cause: 'Its reader is going through earlier blocks first.' };
  }
  return { state: 'behind', cause: 'Its reader is catching up, or waits for too many confirmations.' };
}

export function indexerState({ indexedTo = 0, reportedAt, isReaderStopped }: ChainProgress, now: number): ChainState {
  if (isReaderStopped) return { state: 'stopped', cause: 'Its reader was stopped, and nobody reports its progress.' };
  if (now - reportedAt >= LONGEST_SILENCE) {
    return {
      state: 'behind',
      cause: `It has no reader, and no progress was reported after ${timeInWords(reportedAt)}.`,
    };
  }
  return now - indexedTo <= LONGEST_LAG ? CURRENT : { state: 'behind', cause: "The venue's indexer is catching up." };
}

export const UNWATCHED: ChainState = {
  state: 'unwatched',
  cause:
    'It has no reader, no progress and no fill on record, so its unfilled orders are not judged. Give it a reader, or report its fills.',
};
