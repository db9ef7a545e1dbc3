import * as z from 'zod';
import { eventsAnswer, restrictionsAnswer, selectAnswer } from '../../shared/contract/answers.ts';
import { eventsRequest } from '../../shared/contract/events.ts';
import { identityAnswer } from '../../shared/contract/identity-answer.ts';
import { asList, listOf, ordersQuery, pageQuery, swapsQuery } from '../../shared/contract/lists.ts';
import { makerAnswer, swapAnswer } from '../../shared/contract/maker-answers.ts';
import { orderAnswer } from '../../shared/contract/order-answers.ts';
import { pauseAnswer } from '../../shared/contract/pause-answers.ts';
import { reliabilityAnswer, solverSummary } from '../../shared/contract/reliability-answers.ts';
import { id, solverId } from '../../shared/contract/scalars.ts';
import { selectRequest } from '../../shared/contract/selection.ts';
import { Refusal } from '../../shared/errors.ts';
import { findKey } from '../../shared/usecases/access/keys.ts';
import { listAddresses } from '../../shared/usecases/accounts/addresses.ts';
import { readLastLook } from '../../shared/usecases/accounts/last-look.ts';
import type { Context } from '../../shared/usecases/context.ts';
import { listOrders, listPauses, listSwaps, readOrder, readSwap } from '../../shared/usecases/records/records.ts';
import { listSolvers, readReliability } from '../../shared/usecases/records/reliability.ts';
import { report } from '../../shared/usecases/report.ts';
import { readMaker, readStandings, selectQuote } from '../../shared/usecases/restrictions.ts';
import { endpointsOn } from '../http/endpoint.ts';

const endpoint = endpointsOn<Context>('venue');
const ofSolver = z.object({ solverId });

export const venueEndpoints = [
  endpoint({
    method: 'POST',
    path: '/api/v1/events',
    summary: 'Report facts about orders, swaps, streams and chains',
    body: eventsRequest,
    answer: eventsAnswer,
    handle: async ({ context, body }) => ({ results: await report(context, body.events, body.backfill) }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/select',
    summary: 'Pick the best quote among the eligible solvers',
    body: selectRequest,
    answer: selectAnswer,
    handle: ({ context, body }) => selectQuote(context, body),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/restrictions',
    summary: 'All that a client needs to select and gate in its own process',
    answer: restrictionsAnswer,
    etag: true,
    handle: async ({ context }) => {
      const [{ restrictions, blackouts }, lastLook] = await Promise.all([
        readStandings(context),
        readLastLook(context),
      ]);
      return { solvers: [...restrictions.values()], blackouts, lastLook };
    },
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/orders/{orderId}',
    summary: 'An order, its outcome and every fact about it',
    params: z.object({ orderId: id }),
    answer: orderAnswer,
    handle: ({ context, params }) => readOrder(context, params.orderId),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/swaps/{swapId}',
    summary: 'A swap, its outcome and every fact about it',
    params: z.object({ swapId: id }),
    answer: swapAnswer,
    handle: ({ context, params }) => readSwap(context, params.swapId),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/makers/{solverId}',
    summary: 'Whether a maker may quote and receive swaps',
    params: ofSolver,
    answer: makerAnswer,
    handle: ({ context, params }) => readMaker(context, params.solverId),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/solvers',
    summary: 'Every solver, with its status',
    query: pageQuery,
    answer: listOf(solverSummary),
    handle: async ({ context, query }) => asList(await listSolvers(context, query)),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/solvers/{solverId}/reliability',
    summary: "A solver's status, counts and limits",
    params: ofSolver,
    answer: reliabilityAnswer,
    handle: ({ context, params }) => readReliability(context, params.solverId),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/solvers/{solverId}/reliability/pauses',
    summary: "A solver's pauses and suspensions",
    params: ofSolver,
    query: pageQuery,
    answer: listOf(pauseAnswer),
    handle: async ({ context, params, query }) => asList(await listPauses(context, params.solverId, query)),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/solvers/{solverId}/addresses',
    summary: "A solver's addresses",
    params: ofSolver,
    answer: listOf(identityAnswer),
    handle: async ({ context, params }) => asList({ data: await listAddresses(context, params.solverId) }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/solvers/{solverId}/orders',
    summary: "A solver's orders",
    params: ofSolver,
    query: ordersQuery,
    answer: listOf(orderAnswer),
    handle: async ({ context, params, query }) => asList(await listOrders(context, params.solverId, query)),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/solvers/{solverId}/swaps',
    summary: "A maker's swaps",
    params: ofSolver,
    query: swapsQuery,
    answer: listOf(swapAnswer),
    handle: async ({ context, params, query }) => asList(await listSwaps(context, params.solverId, query)),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/keys/verify',
    summary: 'Which solver a key belongs to',
    body: z.object({ key: z.string().trim() }),
    answer: z.object({ solverId: z.string() }),
    handle: async ({ context, body }) => {
      const key = await findKey(context, body.key);
      if (key?.solverId === undefined) throw new Refusal(404, "key: is no solver's key", { code: 'unknown_key' });
      return { solverId: key.solverId };
    },
  }),
];
