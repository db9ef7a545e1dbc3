import * as z from 'zod';
import {
  chainAnswer,
  endIncidentRequest,
  incidentAnswer,
  incidentRequest,
  noteQuery,
  noteRequest,
  passTrialRequest,
  pauseRequest,
  shadowAnswer,
  shadowRequest,
} from '../../shared/contract/admin.ts';
import { orderAnswer, pauseAnswer, swapAnswer } from '../../shared/contract/answers.ts';
import { chain } from '../../shared/contract/chain.ts';
import { asList, listOf, pageQuery } from '../../shared/contract/lists.ts';
import { id, label, solverId } from '../../shared/contract/scalars.ts';
import { forgetChainProgress, listChains } from '../../shared/usecases/chains.ts';
import type { Context } from '../../shared/usecases/context.ts';
import {
  declareIncident,
  endIncident,
  listIncidents,
  readIncident,
  removeIncident,
} from '../../shared/usecases/incidents.ts';
import {
  endPauseByHand,
  excuseOrder,
  excuseSwap,
  passTrialByHand,
  pauseByHand,
  voidPauseByHand,
} from '../../shared/usecases/overrides.ts';
import { readShadow, setShadow } from '../../shared/usecases/shadow.ts';
import { endpointsOn } from '../http/endpoint.ts';

const endpoint = endpointsOn<Context>();
const ofSolver = z.object({ solverId });
const ofPause = ofSolver.extend({ pauseId: label });
const ofIncident = z.object({ id: label });

export const controlEndpoints = [
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/solvers/{solverId}/pauses',
    role: 'operator',
    summary: 'Pause a solver or one of its chains, or suspend a maker, for a time',
    params: ofSolver,
    body: pauseRequest,
    answer: pauseAnswer,
    status: 201,
    handle: ({ context, key, params, body }) => pauseByHand(context, { ...params, ...body }, { key, note: body.note }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/solvers/{solverId}/pauses/{pauseId}/end',
    role: 'operator',
    summary: 'End a pause or suspension now',
    params: ofPause,
    body: noteRequest,
    answer: pauseAnswer,
    handle: ({ context, key, params, body }) => endPauseByHand(context, params, { key, note: body.note }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/solvers/{solverId}/pauses/{pauseId}/void',
    role: 'operator',
    summary: 'Void a pause or suspension, running or ended',
    params: ofPause,
    body: noteRequest,
    answer: pauseAnswer,
    handle: ({ context, key, params, body }) => voidPauseByHand(context, params, { key, note: body.note }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/solvers/{solverId}/trial/pass',
    role: 'operator',
    summary: 'Pass a trial',
    params: ofSolver,
    body: passTrialRequest,
    handle: ({ context, key, params, body }) =>
      passTrialByHand(context, params.solverId, body.chain, { key, note: body.note }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/excused-orders',
    role: 'operator',
    summary: 'Excuse one missed or pending order',
    body: noteRequest.extend({ orderId: id }),
    answer: orderAnswer,
    handle: ({ context, key, body }) => excuseOrder(context, body.orderId, { key, note: body.note }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/excused-swaps',
    role: 'operator',
    summary: 'Excuse one unfilled or pending swap',
    body: noteRequest.extend({ swapId: id }),
    answer: swapAnswer,
    handle: ({ context, key, body }) => excuseSwap(context, body.swapId, { key, note: body.note }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/shadow',
    role: 'operator',
    summary: 'Where shadow mode is on',
    answer: shadowAnswer,
    handle: ({ context }) => readShadow(context),
  }),
  endpoint({
    method: 'PUT',
    path: '/api/v1/admin/shadow',
    role: 'operator',
    summary: 'Turn shadow mode on or off, for the deployment or one solver',
    body: shadowRequest,
    answer: shadowAnswer,
    handle: ({ context, key, body }) => setShadow(context, body, { key, note: body.note }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/incidents',
    role: 'operator',
    summary: 'Every incident, with its progress',
    query: pageQuery,
    answer: listOf(incidentAnswer),
    handle: async ({ context, query }) => asList(await listIncidents(context, query)),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/incidents',
    role: 'operator',
    summary: 'Declare a span of time in which misses are excused',
    body: incidentRequest,
    answer: incidentAnswer,
    status: 201,
    handle: ({ context, key, body }) => declareIncident(context, body, { key }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/incidents/{id}',
    role: 'operator',
    summary: 'An incident, with its progress',
    params: ofIncident,
    answer: incidentAnswer,
    handle: ({ context, params }) => readIncident(context, params.id),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/incidents/{id}/end',
    role: 'operator',
    summary: 'End an incident',
    params: ofIncident,
    body: endIncidentRequest,
    answer: incidentAnswer,
    handle: ({ context, key, params, body }) => endIncident(context, params.id, body.to, { key, note: body.note }),
  }),
  endpoint({
    method: 'DELETE',
    path: '/api/v1/admin/incidents/{id}',
    role: 'operator',
    summary: 'Remove an incident; what it has excused stays excused',
    params: ofIncident,
    query: noteQuery,
    handle: ({ context, key, params, query }) => removeIncident(context, params.id, { key, note: query.note }),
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
