import * as z from 'zod';
import { address } from '../../../shared/contract/address.ts';
import { addressRequest, noteQuery } from '../../../shared/contract/admin.ts';
import { identityAnswer } from '../../../shared/contract/identity-answer.ts';
import { asList, listOf, pageQuery } from '../../../shared/contract/lists.ts';
import { unownedAnswer } from '../../../shared/contract/registration.ts';
import { solverId } from '../../../shared/contract/scalars.ts';
import { addAddress, listAddresses, listUnowned, removeAddress } from '../../../shared/usecases/accounts/addresses.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { endpointsOn } from '../../http/endpoint.ts';

const endpoint = endpointsOn<Context>('operator');
const ofSolver = z.object({ solverId });

export const addressEndpoints = [
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/solvers/{solverId}/addresses',
    summary: "A solver's addresses",
    params: ofSolver,
    answer: listOf(identityAnswer),
    handle: async ({ context, params }) => asList({ data: await listAddresses(context, params.solverId) }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/solvers/{solverId}/addresses',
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
    summary: 'Take an address from a solver',
    params: ofSolver.extend({ account: address }),
    query: noteQuery,
    handle: ({ context, key, params, query }) =>
      removeAddress(context, params.solverId, params.account, { key, note: query.note }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/unowned-addresses',
    summary: 'Addresses that orders, quotes or fills have named, and that nobody has registered',
    query: pageQuery,
    answer: listOf(unownedAnswer),
    handle: async ({ context, query }) => asList(await listUnowned(context, query)),
  }),
];
