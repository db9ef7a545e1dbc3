import * as z from 'zod';
import { ROLES } from '../../contract/roles.ts';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { byTime } from '../queues.ts';
import { stored } from '../stored.ts';
import { instant } from './fields.ts';

const apiKey = z.object({
  id: z.string(),
  hash: z.string(),
  role: z.enum(ROLES),
  solverId: z.string().optional(),
  name: z.string().optional(),
  createdAt: instant,
});
export type ApiKey = z.infer<typeof apiKey>;

export const KEYS = 'keys';
export const keysOf = (solverId: string) => `keys#${solverId}`;

export const apiKeys: Kind<ApiKey, { id: string }> = {
  key: keyed('key#{id}'),
  schema: stored(apiKey),
  list: ({ createdAt }) => byTime(KEYS, createdAt),
  sparse: ({ solverId, createdAt }) => (solverId === undefined ? undefined : byTime(keysOf(solverId), createdAt)),
};
