import * as z from 'zod';
import { accountAnswer, accountRequest, noteQuery, suppressionAnswer } from '../../../shared/contract/admin.ts';
import { asList, listOf, pageQuery } from '../../../shared/contract/lists.ts';
import { email, solverId } from '../../../shared/contract/scalars.ts';
import { liftSuppression, listSuppressions } from '../../../shared/usecases/access/suppressions.ts';
import { listAccounts, putAccount, readAccount } from '../../../shared/usecases/accounts/accounts.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { endpointsOn } from '../../http/endpoint.ts';

const endpoint = endpointsOn<Context>('operator');
const ofSolver = z.object({ solverId });

export const accountEndpoints = [
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/solvers',
    summary: "Every solver's account",
    query: pageQuery,
    answer: listOf(accountAnswer),
    handle: async ({ context, query }) => asList(await listAccounts(context, query)),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/solvers/{solverId}',
    summary: "A solver's account",
    params: ofSolver,
    answer: accountAnswer,
    handle: ({ context, params }) => readAccount(context, params.solverId),
  }),
  endpoint({
    method: 'PUT',
    path: '/api/v1/admin/solvers/{solverId}',
    summary: "Set a solver's name, email or own limits",
    params: ofSolver,
    body: accountRequest,
    answer: accountAnswer,
    handle: ({ context, key, params, body }) => putAccount(context, params.solverId, body, { key, note: body.note }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/suppressions',
    summary: 'Email addresses that get no mail, after a hard bounce or a complaint',
    query: pageQuery,
    answer: listOf(suppressionAnswer),
    handle: async ({ context, query }) => asList(await listSuppressions(context, query)),
  }),
  endpoint({
    method: 'DELETE',
    path: '/api/v1/admin/suppressions/{email}',
    summary: 'Let an email address get mail again',
    params: z.object({ email }),
    query: noteQuery,
    handle: ({ context, key, params, query }) => liftSuppression(context, params.email, { key, note: query.note }),
  }),
];
