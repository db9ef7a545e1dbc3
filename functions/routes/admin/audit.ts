import { auditAnswer } from '../../../shared/contract/admin.ts';
import { asList, listOf, pageQuery } from '../../../shared/contract/lists.ts';
import { listAudit } from '../../../shared/usecases/audit.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { endpointsOn } from '../../http/endpoint.ts';

const endpoint = endpointsOn<Context>();

export const auditEndpoints = [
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
