import * as z from 'zod';
import { asList, listOf, ordersQuery, pageQuery, swapsQuery } from '../../shared/contract/lists.ts';
import { swapAnswer } from '../../shared/contract/maker-answers.ts';
import { orderAnswer } from '../../shared/contract/order-answers.ts';
import { pauseAnswer } from '../../shared/contract/pause-answers.ts';
import {
  ownIdentityAnswer,
  registerRequest,
  successAnswer,
  unregisterRequest,
} from '../../shared/contract/registration.ts';
import { reliabilityAnswer } from '../../shared/contract/reliability-answers.ts';
import { id } from '../../shared/contract/scalars.ts';
import { removeAddress } from '../../shared/usecases/accounts/addresses.ts';
import { issueMessage, listIdentities, register } from '../../shared/usecases/accounts/registration.ts';
import type { PortalContext } from '../../shared/usecases/context.ts';
import { listOrders, listPauses, listSwaps, readOrder, readSwap } from '../../shared/usecases/records/records.ts';
import { readReliability } from '../../shared/usecases/records/reliability.ts';
import { endpointsOn, solverOfKey } from '../http/endpoint.ts';

const endpoint = endpointsOn<PortalContext>('solver');
const success = () => ({ success: true as const });

export const solverEndpoints = [
  endpoint({
    method: 'GET',
    path: '/api/v1/solver/reliability',
    summary: 'Your status, counts and limits',
    answer: reliabilityAnswer,
    handle: ({ context, key }) => readReliability(context, solverOfKey(key)),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/solver/reliability/pauses',
    summary: 'Your pauses and suspensions',
    query: pageQuery,
    answer: listOf(pauseAnswer),
    handle: async ({ context, key, query }) => asList(await listPauses(context, solverOfKey(key), query)),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/solver/orders',
    summary: 'Your orders',
    query: ordersQuery,
    answer: listOf(orderAnswer),
    handle: async ({ context, key, query }) => asList(await listOrders(context, solverOfKey(key), query)),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/solver/orders/{orderId}',
    summary: 'One of your orders',
    params: z.object({ orderId: id }),
    answer: orderAnswer,
    handle: ({ context, key, params }) => readOrder(context, params.orderId, solverOfKey(key)),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/solver/swaps',
    summary: 'Your swaps',
    query: swapsQuery,
    answer: listOf(swapAnswer),
    handle: async ({ context, key, query }) => asList(await listSwaps(context, solverOfKey(key), query)),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/solver/swaps/{swapId}',
    summary: 'One of your swaps',
    params: z.object({ swapId: id }),
    answer: swapAnswer,
    handle: ({ context, key, params }) => readSwap(context, params.swapId, solverOfKey(key)),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/solver/register/message',
    summary: 'A message to sign, good for one attempt within 24 hours',
    answer: z.object({ data: z.object({ message: z.string() }) }),
    handle: async ({ context, key }) => ({ data: { message: await issueMessage(context, solverOfKey(key)) } }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/solver/register',
    summary: 'Register an address by its signature of the message',
    body: registerRequest,
    answer: successAnswer,
    status: 201,
    handle: ({ context, key, body }) => register(context, solverOfKey(key), body).then(success),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/solver/unregister',
    summary: 'Give up an address',
    body: unregisterRequest,
    answer: successAnswer,
    handle: ({ context, key, body }) => removeAddress(context, solverOfKey(key), body.account).then(success),
  }),
  endpoint({
    method: 'GET',
    path: '/solver-api/solver/identities',
    summary: 'Your registered addresses',
    answer: z.object({ data: z.array(ownIdentityAnswer) }),
    handle: async ({ context, key }) => ({ data: await listIdentities(context, solverOfKey(key)) }),
  }),
];
