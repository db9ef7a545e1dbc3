import pLimit from 'p-limit';
import type { Block, ChainNode, SettlerLog } from '../../outbound/chain-node.ts';
import type { Event } from '../../rules/facts.ts';
import type { Ledger } from '../../rules/ledger.ts';
import type { AskedOrder } from '../../rules/orders/steps.ts';
import type { Context } from '../context.ts';
import { applyToEach } from '../ledger/ledger.ts';
import { report } from '../report.ts';
import type { Bookmark } from './bookmark.ts';
import type { LogRanges } from './ranges.ts';

export const NOT_STORED = "What was read could not be stored. Fillwatch's own log says why";

/** One run of one reader. */
export interface Run {
  context: Context;
  node: ChainNode;
  bookmark: Bookmark;
  ranges: LogRanges;
  deadline: number;
}

export function fail({ context, bookmark }: Run, message: string, error?: unknown): void {
  bookmark.note({ failing: true, lastError: { at: context.clock.now(), message } });
  context.log[error ? 'error' : 'warn']('A reader failed', { chain: bookmark.reader.chain, cause: message, error });
}

/** Records logs as events, and says whether all are stored. One that the node did not date costs a call for its block. */
export async function recordLogs(run: Run, logs: readonly SettlerLog[]): Promise<boolean> {
  const aFewAtOnce = pLimit(4);
  const blocks = new Map<number, Promise<Block>>();
  async function eventOf({ block: number, ...log }: SettlerLog): Promise<Event> {
    if (log.type === 'output.filled') return { ...log, fromLog: true };
    const fact = log.type === 'order.deposited' ? { ...log, chain: run.bookmark.reader.chain } : log;
    if (fact.at !== undefined) return { ...fact, at: fact.at };
    const block = blocks.get(number) ?? aFewAtOnce(() => run.node.block(number));
    blocks.set(number, block);
    return { ...fact, at: (await block).at };
  }
  const events = await Promise.all(logs.map(eventOf)).finally(aFewAtOnce.clearQueue);
  try {
    await report(run.context, events);
    return true;
  } catch (error) {
    fail(run, NOT_STORED, error);
    return false;
  }
}

/** Runs a rule on each of some orders. One that cannot be read or written is left out: the sweep raises the alarm. */
export async function onEach<Each>(
  { context }: Run,
  all: readonly Each[],
  rule: (ledger: Ledger, one: Each) => AskedOrder | undefined,
): Promise<AskedOrder[]> {
  const results = await applyToEach(context, all, rule);
  return results.flatMap((result) => (result.status === 'fulfilled' && result.value) || []);
}
