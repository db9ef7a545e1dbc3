import * as z from 'zod';
import { keyAnswer, keyRequest, newKeyAnswer, noteQuery } from '../../../shared/contract/admin.ts';
import { asList, listOf, pageQuery } from '../../../shared/contract/lists.ts';
import { label } from '../../../shared/contract/scalars.ts';
import { createKey, listKeys, revokeKey } from '../../../shared/usecases/access/keys.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { endpointsOn } from '../../http/endpoint.ts';

const endpoint = endpointsOn<Context>('operator');

export const keyEndpoints = [
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/keys',
    summary: 'Every key, without its secret',
    query: pageQuery,
    answer: listOf(keyAnswer),
    handle: async ({ context, query }) => asList(await listKeys(context, query)),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/keys',
    summary: 'Make a key',
    body: keyRequest,
    answer: newKeyAnswer,
    status: 201,
    handle: ({ context, key, body }) => createKey(context, body, { key, note: body.note }),
  }),
  endpoint({
    method: 'DELETE',
    path: '/api/v1/admin/keys/{id}',
    summary: 'Revoke a key; it stops working within 30 s',
    params: z.object({ id: label }),
    query: noteQuery,
    handle: ({ context, key, params, query }) => revokeKey(context, params.id, { key, note: query.note }),
  }),
];
