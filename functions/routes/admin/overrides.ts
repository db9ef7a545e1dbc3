import * as z from 'zod';
import { noteRequest, passTrialRequest, pauseRequest } from '../../../shared/contract/admin.ts';
import { asList, listOf, pageQuery } from '../../../shared/contract/lists.ts';
import { swapAnswer } from '../../../shared/contract/maker-answers.ts';
import { orderAnswer } from '../../../shared/contract/order-answers.ts';
import { optional } from '../../../shared/contract/parse.ts';
import { pauseAnswer, solversPauseAnswer } from '../../../shared/contract/pause-answers.ts';
import { id, label, solverId } from '../../../shared/contract/scalars.ts';
import { scopeKeyFrom } from '../../../shared/rules/ids.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import {
  endPauseByHand,
  excuseOrder,
  excuseSwap,
  passTrialByHand,
  pauseByHand,
  voidPauseByHand,
} from '../../../shared/usecases/overrides.ts';
import { listLatestPauses } from '../../../shared/usecases/records/latest.ts';
import { endpointsOn } from '../../http/endpoint.ts';

const endpoint = endpointsOn<Context>('operator');
const ofSolver = z.object({ solverId });
const ofPause = ofSolver.extend({ pauseId: label });

export const overrideEndpoints = [
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/solvers/{solverId}/pauses',
    summary: 'Pause a solver or one of its chains or segments, or suspend a maker, for a time',
    params: ofSolver,
    body: pauseRequest,
    answer: pauseAnswer,
    status: 201,
    handle: ({ context, key, params, body }) => pauseByHand(context, { ...params, ...body }, { key, note: body.note }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/solvers/{solverId}/pauses/{pauseId}/end',
    summary: 'End a pause or suspension now',
    params: ofPause,
    body: noteRequest,
    answer: pauseAnswer,
    handle: ({ context, key, params, body }) => endPauseByHand(context, params, { key, note: body.note }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/solvers/{solverId}/pauses/{pauseId}/void',
    summary: 'Void a pause or suspension, running or ended',
    params: ofPause,
    body: noteRequest,
    answer: pauseAnswer,
    handle: ({ context, key, params, body }) => voidPauseByHand(context, params, { key, note: body.note }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/solvers/{solverId}/trial/pass',
    summary: 'Pass a trial',
    params: ofSolver,
    body: passTrialRequest,
    handle: ({ context, key, params, body }) =>
      passTrialByHand(context, params.solverId, scopeKeyFrom(body), { key, note: body.note }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/excused-orders',
    summary: 'Excuse one missed or pending order',
    body: noteRequest.extend({
      orderId: id,
      forBlackout: optional(z.boolean()).describe("for imported history: record the excuse as a blackout's"),
    }),
    answer: orderAnswer,
    handle: ({ context, key, body }) => excuseOrder(context, body.orderId, { key, note: body.note }, body.forBlackout),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/excused-swaps',
    summary: 'Excuse one unfilled or pending swap',
    body: noteRequest.extend({ swapId: id }),
    answer: swapAnswer,
    handle: ({ context, key, body }) => excuseSwap(context, body.swapId, { key, note: body.note }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/pauses',
    summary: "Every solver's pauses and suspensions",
    query: pageQuery,
    answer: listOf(solversPauseAnswer),
    handle: async ({ context, query }) => asList(await listLatestPauses(context, query)),
  }),
];
