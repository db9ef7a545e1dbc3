import { randomBytes } from 'node:crypto';
import type { DeliveryAnswer } from '../contract/webhooks.ts';
import { Refusal } from '../errors.ts';
import { accounts } from '../store/kinds/accounts.ts';
import { solverPartition } from '../store/kinds/fields.ts';
import { OUTBOX_PREFIX, outboxes } from '../store/kinds/notices.ts';
import { getPage, type Page, type PageRequest } from '../store/page.ts';
import { getOne, within } from '../store/read.ts';
import { transact } from '../store/transact.ts';
import { deliveryViews } from '../views/notice.ts';
import type { Context, PortalContext } from './context.ts';
import { track } from './tracking.ts';

/** Every call makes a new signing secret, which is also how one is rotated. */
export async function setWebhook(context: PortalContext, solverId: string, url: string) {
  const objection = context.webhooks.objectionTo(url);
  if (objection) throw new Refusal(400, `url: ${objection}`);
  const webhook = { url, secret: `whsec_${randomBytes(32).toString('base64')}` };
  await transact(context, (tx) => tx.put(accounts, { ...track(tx, solverId), webhook }));
  return webhook;
}

export const removeWebhook = (context: Context, solverId: string): Promise<void> =>
  transact(context, (tx) => tx.put(accounts, { ...track(tx, solverId), webhook: undefined }));

export const readWebhook = async (context: Context, solverId: string): Promise<{ url: string | null }> => ({
  url: (await getOne(context, accounts, { solverId }))?.webhook?.url ?? null,
});

/** The last week's notices. `limit` counts changes, and one change can have a notice for each of its scopes. */
export async function listDeliveries(
  context: Context,
  solverId: string,
  request: PageRequest,
): Promise<Page<DeliveryAnswer>> {
  const page = await getPage(context, outboxes, within(solverPartition(solverId), OUTBOX_PREFIX), request);
  return { ...page, data: page.data.flatMap(deliveryViews) };
}
