import { pulseAnswer } from '../../../shared/contract/blackouts.ts';
import { asList, listOf, pageQuery } from '../../../shared/contract/lists.ts';
import { listPulses } from '../../../shared/usecases/chains/blackouts.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { endpointsOn } from '../../http/endpoint.ts';

export const blackoutsEndpoint = endpointsOn<Context>()({
  method: 'GET',
  path: '/api/v1/admin/blackouts',
  role: 'operator',
  summary: "Each chain's last six hours by the minute, and its latest blackouts; 20 chains a page at most",
  query: pageQuery,
  answer: listOf(pulseAnswer),
  handle: async ({ context, query }) => asList(await listPulses(context, query)),
});
