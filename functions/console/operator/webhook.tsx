import { webhookSection } from '../settings/webhook.tsx';
import { webhookActions } from '../settings/webhook-actions.tsx';
import { Heading } from '../ui/parts.tsx';
import type { OperatorVisit, Route } from '../visit/route.ts';

export const webhookRoute: Route<OperatorVisit> = {
  path: '/webhook',
  async page(visit) {
    const body = (
      <>
        <Heading title="The venue's webhook">Where the venue hears what happens.</Heading>
        {await webhookSection(visit)}
      </>
    );
    return { title: 'Webhook', body };
  },
  actions: webhookActions,
};
