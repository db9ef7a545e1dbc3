import * as z from 'zod';
import type { ChainList } from '../../rules/orders/chain-limit.ts';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { dueIn, QUEUES } from '../queues.ts';
import { stored } from '../stored.ts';
import { withTodaysSpellings } from '../upgrades.ts';
import { chainOrSegmentKey, instant, SOLVER } from './fields.ts';

export const chainLists: Kind<ChainList, { solverId: string }> = {
  key: keyed(SOLVER, 'chain-list'),
  schema: stored(z.object({ solverId: z.string(), chains: z.array(chainOrSegmentKey), dueAt: instant.optional() })),
  upgrades: [withTodaysSpellings],
  sparse: ({ dueAt }) => dueIn(QUEUES.crowded, dueAt),
};
