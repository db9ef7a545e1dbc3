import * as z from 'zod';
import type { Chain } from '../../rules/ids.ts';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { chain, instant } from './fields.ts';

const endpoint = z.object({ chain, url: z.string(), setAt: instant });

export const RPC_ENDPOINTS = 'rpc-endpoints';

/** Their URLs hold credentials: they are never answered, audited or logged. */
export const rpcEndpoints: Kind<z.infer<typeof endpoint>, { chain: Chain }> = {
  key: keyed(RPC_ENDPOINTS, '{chain}'),
  schema: stored(endpoint),
};
