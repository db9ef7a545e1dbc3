import { asList, listOf, pageQuery } from '../../../shared/contract/lists.ts';
import { solversPauseAnswer } from '../../../shared/contract/pause-answers.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { listLatestPauses } from '../../../shared/usecases/records/latest.ts';
import { endpointsOn } from '../../http/endpoint.ts';

export const pausesEndpoint = endpointsOn<Context>()({
  method: 'GET',
  path: '/api/v1/admin/pauses',
  role: 'operator',
  summary: "Every solver's pauses and suspensions",
  query: pageQuery,
  answer: listOf(solversPauseAnswer),
  handle: async ({ context, query }) => asList(await listLatestPauses(context, query)),
});
