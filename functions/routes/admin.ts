import * as z from 'zod';
import { address } from '../../shared/contract/address.ts';
import {
  accountAnswer,
  accountRequest,
  addressRequest,
  auditAnswer,
  keyAnswer,
  keyRequest,
  newKeyAnswer,
  noteQuery,
  suppressionAnswer,
  unownedAnswer,
} from '../../shared/contract/admin.ts';
import { identityAnswer } from '../../shared/contract/answers.ts';
import { chain } from '../../shared/contract/chain.ts';
import { asList, listOf, pageQuery } from '../../shared/contract/lists.ts';
import { rpcAnswer, rpcRequest } from '../../shared/contract/registration.ts';
import { email, label, solverId } from '../../shared/contract/scalars.ts';
import { listAccounts, putAccount, readAccount } from '../../shared/usecases/accounts.ts';
import { addAddress, listAddresses, listUnowned, removeAddress } from '../../shared/usecases/addresses.ts';
import { listAudit } from '../../shared/usecases/audit.ts';
import type { Context } from '../../shared/usecases/context.ts';
import { createKey, listKeys, revokeKey } from '../../shared/usecases/keys.ts';
import { listRpcEndpoints, putRpcEndpoint, removeRpcEndpoint } from '../../shared/usecases/rpc-endpoints.ts';
import { liftSuppression, listSuppressions } from '../../shared/usecases/suppressions.ts';
import { endpointsOn } from '../http/endpoint.ts';

const endpoint = endpointsOn<Context>();
const ofSolver = z.object({ solverId });

export const adminEndpoints = [
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/solvers',
    role: 'operator',
    summary: "Every solver's account",
    query: pageQuery,
    answer: listOf(accountAnswer),
    handle: async ({ context, query }) => asList(await listAccounts(context, query)),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/solvers/{solverId}',
    role: 'operator',
    summary: "A solver's account",
    params: ofSolver,
    answer: accountAnswer,
    handle: ({ context, params }) => readAccount(context, params.solverId),
  }),
  endpoint({
    method: 'PUT',
    path: '/api/v1/admin/solvers/{solverId}',
    role: 'operator',
    summary: "Set a solver's name, email or own limits",
    params: ofSolver,
    body: accountRequest,
    answer: accountAnswer,
    handle: ({ context, key, params, body }) => putAccount(context, params.solverId, body, { key, note: body.note }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/solvers/{solverId}/addresses',
    role: 'operator',
    summary: "A solver's addresses",
    params: ofSolver,
    answer: listOf(identityAnswer),
    handle: async ({ context, params }) => asList({ data: await listAddresses(context, params.solverId) }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/solvers/{solverId}/addresses',
    role: 'operator',
    summary: 'Register an address for a solver that cannot sign',
    params: ofSolver,
    body: addressRequest,
    answer: identityAnswer,
    status: 201,
    handle: ({ context, key, params, body }) => addAddress(context, params.solverId, body, { key, note: body.note }),
  }),
  endpoint({
    method: 'DELETE',
    path: '/api/v1/admin/solvers/{solverId}/addresses/{account}',
    role: 'operator',
    summary: 'Take an address from a solver',
    params: ofSolver.extend({ account: address }),
    query: noteQuery,
    handle: ({ context, key, params, query }) =>
      removeAddress(context, params.solverId, params.account, { key, note: query.note }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/unowned-addresses',
    role: 'operator',
    summary: 'Exclusive addresses that appear in orders and belong to nobody',
    query: pageQuery,
    answer: listOf(unownedAnswer),
    handle: async ({ context, query }) => asList(await listUnowned(context, query)),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/keys',
    role: 'operator',
    summary: 'Every key, without its secret',
    query: pageQuery,
    answer: listOf(keyAnswer),
    handle: async ({ context, query }) => asList(await listKeys(context, query)),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/keys',
    role: 'operator',
    summary: 'Make a key',
    body: keyRequest,
    answer: newKeyAnswer,
    status: 201,
    handle: ({ context, key, body }) => createKey(context, body, { key, note: body.note }),
  }),
  endpoint({
    method: 'DELETE',
    path: '/api/v1/admin/keys/{id}',
    role: 'operator',
    summary: 'Revoke a key; it stops working within 30 s',
    params: z.object({ id: label }),
    query: noteQuery,
    handle: ({ context, key, params, query }) => revokeKey(context, params.id, { key, note: query.note }),
  }),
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
    path: '/api/v1/admin/suppressions',
    role: 'operator',
    summary: 'Email addresses that get no mail, after a hard bounce or a complaint',
    query: pageQuery,
    answer: listOf(suppressionAnswer),
    handle: async ({ context, query }) => asList(await listSuppressions(context, query)),
  }),
  endpoint({
    method: 'DELETE',
    path: '/api/v1/admin/suppressions/{email}',
    role: 'operator',
    summary: 'Let an email address get mail again',
    params: z.object({ email }),
    query: noteQuery,
    handle: ({ context, key, params, query }) => liftSuppression(context, params.email, { key, note: query.note }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/audit',
    role: 'operator',
    summary: 'What operators have done, when and why',
    query: pageQuery,
    answer: listOf(auditAnswer),
    handle: async ({ context, query }) => asList(await listAudit(context, query)),
  }),
];
