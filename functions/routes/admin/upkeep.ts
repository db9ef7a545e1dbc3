import { auditAnswer } from '../../../shared/contract/admin.ts';
import { asList, listOf, pageQuery } from '../../../shared/contract/lists.ts';
import { mendAnswer, mendRequest } from '../../../shared/contract/mend.ts';
import { listAudit } from '../../../shared/usecases/audit.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { mend } from '../../../shared/usecases/mend/mend.ts';
import { endpointsOn } from '../../http/endpoint.ts';

const endpoint = endpointsOn<Context>('operator');

export const upkeepEndpoints = [
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/audit',
    summary: 'What operators have done, when and why',
    query: pageQuery,
    answer: listOf(auditAnswer),
    handle: async ({ context, query }) => asList(await listAudit(context, query)),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/mend',
    summary: 'Rebuild or remove a stored item that cannot be read',
    body: mendRequest,
    answer: mendAnswer,
    handle: ({ context, key, body: { pk, sk, note } }) => mend(context, { pk, sk }, { key, note }),
  }),
];
