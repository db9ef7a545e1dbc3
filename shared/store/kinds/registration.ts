import * as z from 'zod';
import type { Chain } from '../../rules/ids.ts';
import type { Kind } from '../kind.ts';
import { chain, instant, solverPartition } from './fields.ts';

const challenge = z.object({ solverId: z.string(), hash: z.string(), expiresAt: instant });

/** Registration messages that are not used yet. Under its solver, a message is out of any rival's reach. */
export const challenges: Kind<z.infer<typeof challenge>, { solverId: string; hash: string }> = {
  key: ({ solverId, hash }) => ({ pk: solverPartition(solverId), sk: `challenge#${hash}` }),
  schema: challenge,
  expiresAt: ({ expiresAt }) => expiresAt,
};

const endpoint = z.object({ chain, url: z.string(), setAt: instant });

export const RPC_ENDPOINTS = 'rpc-endpoints';

/** Their URLs hold credentials: they are never answered, audited or logged. */
export const rpcEndpoints: Kind<z.infer<typeof endpoint>, { chain: Chain }> = {
  key: ({ chain }) => ({ pk: RPC_ENDPOINTS, sk: chain }),
  schema: endpoint,
};
