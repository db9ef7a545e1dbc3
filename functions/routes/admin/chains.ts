import * as z from 'zod';
import { noteQuery } from '../../../shared/contract/admin.ts';
import { pulseAnswer } from '../../../shared/contract/blackouts.ts';
import { chain } from '../../../shared/contract/chain.ts';
import { asList, listOf, pageQuery } from '../../../shared/contract/lists.ts';
import { chainAnswer, readerAnswer, readerRequest } from '../../../shared/contract/readers.ts';
import { rpcAnswer, rpcRequest } from '../../../shared/contract/registration.ts';
import { forgetChainProgress, listChains } from '../../../shared/usecases/chains/progress.ts';
import { listPulses } from '../../../shared/usecases/chains/pulses.ts';
import { listRpcEndpoints, putRpcEndpoint, removeRpcEndpoint } from '../../../shared/usecases/chains/rpc-endpoints.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { listReaders, setReader, stopReader } from '../../../shared/usecases/reader/manage.ts';
import { endpointsOn } from '../../http/endpoint.ts';

const endpoint = endpointsOn<Context>('operator');

export const chainEndpoints = [
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/rpc-endpoints',
    summary: 'The chains that have an RPC endpoint, without their URLs',
    query: pageQuery,
    answer: listOf(rpcAnswer),
    handle: async ({ context, query }) => asList(await listRpcEndpoints(context, query)),
  }),
  endpoint({
    method: 'PUT',
    path: '/api/v1/admin/rpc-endpoints/{chain}',
    summary: "Set a chain's RPC endpoint, for its reader and for contract wallets' signatures",
    params: z.object({ chain }),
    body: rpcRequest,
    answer: rpcAnswer,
    handle: ({ context, key, params, body }) =>
      putRpcEndpoint(context, params.chain, body.url, { key, note: body.note }),
  }),
  endpoint({
    method: 'DELETE',
    path: '/api/v1/admin/rpc-endpoints/{chain}',
    summary: "Remove a chain's RPC endpoint",
    params: z.object({ chain }),
    query: noteQuery,
    handle: ({ context, key, params, query }) => removeRpcEndpoint(context, params.chain, { key, note: query.note }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/chains',
    summary: 'How far each chain has been read, and what holds it back',
    answer: listOf(chainAnswer),
    handle: async ({ context }) => asList({ data: await listChains(context) }),
  }),
  endpoint({
    method: 'DELETE',
    path: '/api/v1/admin/chains/{chain}',
    summary: "Stop waiting for a chain's indexer until it reports again",
    params: z.object({ chain }),
    query: noteQuery,
    handle: ({ context, key, params, query }) => forgetChainProgress(context, params.chain, { key, note: query.note }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/readers',
    summary: "Each reader's block, lag and last error",
    answer: listOf(readerAnswer),
    handle: async ({ context }) => asList({ data: await listReaders(context) }),
  }),
  endpoint({
    method: 'PUT',
    path: '/api/v1/admin/chains/{chain}/reader',
    summary: "Read a chain's deposits, fills and refunds from its Open Intents settlers",
    params: z.object({ chain }),
    body: readerRequest,
    answer: readerAnswer,
    handle: ({ context, key, params, body }) => setReader(context, params.chain, body, { key, note: body.note }),
  }),
  endpoint({
    method: 'DELETE',
    path: '/api/v1/admin/chains/{chain}/reader',
    summary: "Stop a chain's reader; its unfilled orders go on waiting for progress",
    params: z.object({ chain }),
    query: noteQuery,
    handle: ({ context, key, params, query }) => stopReader(context, params.chain, { key, note: query.note }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/blackouts',
    summary: "Each chain's last six hours by the minute, and its latest blackouts; 20 chains a page at most",
    query: pageQuery,
    answer: listOf(pulseAnswer),
    handle: async ({ context, query }) => asList(await listPulses(context, query)),
  }),
];
