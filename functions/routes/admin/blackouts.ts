import * as z from 'zod';
import { noteRequest } from '../../../shared/contract/admin.ts';
import { blackoutAnswer } from '../../../shared/contract/blackouts.ts';
import { chain } from '../../../shared/contract/chain.ts';
import { asList, listOf } from '../../../shared/contract/lists.ts';
import { listBlackouts, releaseBlackout } from '../../../shared/usecases/chains/blackouts.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { endpointsOn } from '../../http/endpoint.ts';

const endpoint = endpointsOn<Context>();
const MOST_LISTED = 200;

export const blackoutEndpoints = [
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/blackouts',
    role: 'operator',
    summary: `The chains that are holding orders: the ${MOST_LISTED} with most`,
    answer: listOf(blackoutAnswer),
    handle: async ({ context }) => asList({ data: (await listBlackouts(context)).slice(0, MOST_LISTED) }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/blackouts/{chain}/release',
    role: 'operator',
    summary: "Release a chain's held orders: the next sweep judges them",
    params: z.object({ chain }),
    body: noteRequest,
    answer: z.object({ heldOrders: z.number() }),
    handle: ({ context, key, params, body }) => releaseBlackout(context, params.chain, { key, note: body.note }),
  }),
];
