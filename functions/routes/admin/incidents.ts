import * as z from 'zod';
import { noteQuery } from '../../../shared/contract/admin.ts';
import {
  endIncidentRequest,
  incidentAnswer,
  incidentPreview,
  incidentPreviewRequest,
  incidentRequest,
} from '../../../shared/contract/incidents.ts';
import { asList, listOf, pageQuery } from '../../../shared/contract/lists.ts';
import { solversPauseAnswer } from '../../../shared/contract/pause-answers.ts';
import { label } from '../../../shared/contract/scalars.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import {
  declareIncident,
  endIncident,
  listIncidents,
  readIncident,
  removeIncident,
} from '../../../shared/usecases/incidents/incidents.ts';
import { previewIncident } from '../../../shared/usecases/incidents/preview.ts';
import { listPausesVoidedBy } from '../../../shared/usecases/records/latest.ts';
import { endpointsOn } from '../../http/endpoint.ts';

const endpoint = endpointsOn<Context>('operator');
const ofIncident = z.object({ id: label });

export const incidentEndpoints = [
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/incidents',
    summary: 'Every incident, with its progress',
    query: pageQuery,
    answer: listOf(incidentAnswer),
    handle: async ({ context, query }) => asList(await listIncidents(context, query)),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/incidents',
    summary: 'Declare a span of time in which misses are excused',
    body: incidentRequest,
    answer: incidentAnswer,
    status: 201,
    handle: ({ context, key, body }) => declareIncident(context, body, { key }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/incidents/preview',
    summary: 'What an incident would excuse and void; nothing is changed',
    body: incidentPreviewRequest,
    answer: incidentPreview,
    handle: ({ context, body }) => previewIncident(context, body),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/incidents/{id}',
    summary: 'An incident, with its progress',
    params: ofIncident,
    answer: incidentAnswer,
    handle: ({ context, params }) => readIncident(context, params.id),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/incidents/{id}/pauses',
    summary: 'The pauses and suspensions that an incident has voided',
    params: ofIncident,
    query: pageQuery,
    answer: listOf(solversPauseAnswer),
    async handle({ context, params, query }) {
      const { id } = await readIncident(context, params.id);
      return asList(await listPausesVoidedBy(context, id, query));
    },
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/incidents/{id}/end',
    summary: 'End an incident',
    params: ofIncident,
    body: endIncidentRequest,
    answer: incidentAnswer,
    handle: ({ context, key, params, body }) => endIncident(context, params.id, body.to, { key, note: body.note }),
  }),
  endpoint({
    method: 'DELETE',
    path: '/api/v1/admin/incidents/{id}',
    summary: 'Remove an incident; what it has excused stays excused',
    params: ofIncident,
    query: noteQuery,
    handle: ({ context, key, params, query }) => removeIncident(context, params.id, { key, note: query.note }),
  }),
];
