import type { Chain } from '../rules/ids.ts';
import { sortable } from '../rules/time.ts';
import type { Place } from './kind.ts';

// A partition takes 1,000 writes a second. One solver's orders stay in one shard, so they are judged in order.
const JUDGE_SHARDS = 4;

/** Partitions of the sparse index whose entries sort by when they are due. */
export const QUEUES = {
  judge: Array.from({ length: JUDGE_SHARDS }, (_, shard) => `due#judge#${shard}`),
  incidents: 'due#incident',
  timers: 'due#timer',
  mail: 'due#mail',
  notices: 'due#notice',
} as const;

export function judgeQueueOf(solverId: string): string {
  const sum = [...solverId].reduce((total, character) => total + character.charCodeAt(0), 0);
  return `due#judge#${sum % JUDGE_SHARDS}`;
}

/** A chain's held orders, sorted by the end of the wait, so that a sweep reads only those that its indexer has passed. */
export const heldBy = (chain: Chain) => `held#${chain}`;

export const isQueue = (partition: string): boolean => /^(due|held)#/.test(partition);

export const byTime = (partition: string, at: number): Place => ({ partition, sort: sortable(at) });

export const dueIn = (queue: string, at: number | undefined): Place | undefined =>
  at === undefined ? undefined : byTime(queue, at);

/** The instant that a sort key begins with. */
export const instantOf = (sort: string): number => Number.parseInt(sort, 10);
