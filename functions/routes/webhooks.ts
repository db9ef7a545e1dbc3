import { noteQuery } from '../../shared/contract/admin.ts';
import { asList, listOf, pageQuery } from '../../shared/contract/lists.ts';
import {
  deliveryAnswer,
  newWebhookAnswer,
  testAnswer,
  webhookAnswer,
  webhookRequest,
} from '../../shared/contract/webhooks.ts';
import type { ApiKey } from '../../shared/store/kinds/keys.ts';
import { VENUE } from '../../shared/store/kinds/notices.ts';
import {
  listDeliveries,
  readWebhook,
  removeWebhook,
  setWebhook,
  testWebhook,
} from '../../shared/usecases/accounts/webhooks.ts';
import type { PortalContext } from '../../shared/usecases/context.ts';
import { endpointsOn, solverOfKey } from '../http/endpoint.ts';

/** A solver and the venue manage their webhooks alike. Only the operator is audited. */
function endpointsFor(role: 'solver' | 'operator', path: string, whose: string) {
  const endpoint = endpointsOn<PortalContext>(role);
  const recipientOf = (key: ApiKey) => (role === 'solver' ? solverOfKey(key) : VENUE);
  const operatorOf = (key: ApiKey, note?: string) => (role === 'solver' ? undefined : { key, note });
  return [
    endpoint({
      method: 'GET',
      path,
      summary: `Where ${whose} notices go, and whether they arrive`,
      answer: webhookAnswer,
      handle: ({ context, key }) => readWebhook(context, recipientOf(key)),
    }),
    endpoint({
      method: 'PUT',
      path,
      summary: `Set ${whose} webhook, and get a new signing secret`,
      body: webhookRequest,
      answer: newWebhookAnswer,
      handle: ({ context, key, body }) =>
        setWebhook(context, recipientOf(key), body.url, { format: body.format, operator: operatorOf(key, body.note) }),
    }),
    endpoint({
      method: 'DELETE',
      path,
      summary: `Stop ${whose} notices`,
      query: noteQuery,
      handle: ({ context, key, query }) => removeWebhook(context, recipientOf(key), operatorOf(key, query.note)),
    }),
    endpoint({
      method: 'POST',
      path: `${path}/test`,
      summary: `Send ${whose} webhook a signed test notice now, and see what came of it`,
      answer: testAnswer,
      handle: ({ context, key }) => testWebhook(context, recipientOf(key)),
    }),
    endpoint({
      method: 'GET',
      path: `${path}/deliveries`,
      summary: `What became of ${whose} notices of the last week`,
      query: pageQuery,
      answer: listOf(deliveryAnswer),
      handle: async ({ context, key, query }) => asList(await listDeliveries(context, recipientOf(key), query)),
    }),
  ];
}

export const webhookEndpoints = [
  ...endpointsFor('solver', '/api/v1/solver/webhook', 'your'),
  ...endpointsFor('operator', '/api/v1/admin/webhook', "the venue's"),
];
