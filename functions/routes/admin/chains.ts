import * as z from 'zod';
import { chainAnswer, noteQuery } from '../../../shared/contract/admin.ts';
import { chain } from '../../../shared/contract/chain.ts';
import { asList, listOf, pageQuery } from '../../../shared/contract/lists.ts';
import { rpcAnswer, rpcRequest } from '../../../shared/contract/registration.ts';
import { forgetChainProgress, listChains } from '../../../shared/usecases/chains.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { listRpcEndpoints, putRpcEndpoint, removeRpcEndpoint } from '../../../shared/usecases/rpc-endpoints.ts';
import { endpointsOn } from '../../http/endpoint.ts';

const endpoint = endpointsOn<Context>();

export const chainEndpoints = [
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/rpc-endpoints',
    role: 'operator',
    summary: 'The chains that have an RPC endpoint, without their URLs',
    query: pageQuery,
    answer: listOf(rpcAnswer),
    handle: async ({ context, query }) => asList(await listRpcEndpoints(context, query)),
  }),
  endpoint({
    method: 'PUT',
    path: '/api/v1/admin/rpc-endpoints/{chain}',
    role: 'operator',
    summary: "Set the RPC endpoint that checks contract wallets' signatures on a chain",
    params: z.object({ chain }),
    body: rpcRequest,
    answer: rpcAnswer,
    handle: ({ context, key, params, body }) =>
      putRpcEndpoint(context, params.chain, body.url, { key, note: body.note }),
  }),
  endpoint({
    method: 'DELETE',
    path: '/api/v1/admin/rpc-endpoints/{chain}',
    role: 'operator',
    summary: "Remove a chain's RPC endpoint",
    params: z.object({ chain }),
    query: noteQuery,
    handle: ({ context, key, params, query }) => removeRpcEndpoint(context, params.chain, { key, note: query.note }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/chains',
    role: 'operator',
    summary: "How far each chain's indexer has read",
    answer: listOf(chainAnswer),
    handle: async ({ context }) => asList({ data: await listChains(context) }),
  }),
  endpoint({
    method: 'DELETE',
    path: '/api/v1/admin/chains/{chain}',
    role: 'operator',
    summary: "Stop waiting for a chain's indexer until it reports again",
    params: z.object({ chain }),
    query: noteQuery,
    handle: ({ context, key, params, query }) => forgetChainProgress(context, params.chain, { key, note: query.note }),
  }),
];
