import type { Chain } from '../rules/ids.ts';
import type { ChainQueue } from '../rules/orders/wait.ts';
import { sortable } from '../rules/time.ts';
import type { IndexPlace } from './kind.ts';

// A partition takes 1,000 writes a second. One solver's orders stay in one shard, so they are judged in order.
const JUDGE_SHARDS = 4;

const sharded = (name: string) => Array.from({ length: JUDGE_SHARDS }, (_, shard) => `due#${name}#${shard}`);

/** Partitions of the sparse index whose entries sort by when they are due. */
export const QUEUES = {
  overdue: sharded('overdue'),
  judge: sharded('judge'),
  blackouts: 'due#blackout',
  incidents: 'due#incident',
  timers: 'due#timer',
  backlogs: 'due#backlog',
  mail: 'due#mail',
  notices: 'due#notice',
  crowded: 'due#crowded',
  exclusions: 'due#exclusions',
  probes: 'due#probe',
} as const;

const shardOf = (solverId: string) =>
  [...solverId].reduce((total, character) => total + character.charCodeAt(0), 0) % JUDGE_SHARDS;

export const overdueQueueOf = (solverId: string): string => `due#overdue#${shardOf(solverId)}`;
export const judgeQueueOf = (solverId: string): string => `due#judge#${shardOf(solverId)}`;

/** Orders that wait for a chain have queues of their own, so that a sweep reads only those that it has released. */
export const chainQueueOf = (queue: ChainQueue, chain: Chain): string =>
  queue === 'indexer' ? `held#${chain}` : `held#${queue}#${chain}`;

export const isQueue = (partition: string): boolean => /^(due|held)#/.test(partition);

export const byTime = (partition: string, at: number): IndexPlace => ({ partition, sort: sortable(at) });

export const dueIn = (queue: string, at: number | undefined): IndexPlace | undefined =>
  at === undefined ? undefined : byTime(queue, at);

/** The instant that a sort key begins with. */
export const instantOf = (sort: string): number => Number.parseInt(sort, 10);
