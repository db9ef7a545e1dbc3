import { mendAnswer, mendRequest } from '../../../shared/contract/mend.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { mend } from '../../../shared/usecases/mend/mend.ts';
import { endpointsOn } from '../../http/endpoint.ts';

export const mendEndpoint = endpointsOn<Context>()({
  method: 'POST',
  path: '/api/v1/admin/mend',
  role: 'operator',
  summary: 'Rebuild or remove a stored item that cannot be read',
  body: mendRequest,
  answer: mendAnswer,
  handle: ({ context, key, body: { pk, sk, note } }) => mend(context, { pk, sk }, { key, note }),
});
