import { randomBytes } from 'node:crypto';
import { iso } from '../../contract/time.ts';
import type { AnyDelivery, TestAnswer, WebhookAnswer } from '../../contract/webhooks.ts';
import { Refusal } from '../../errors.ts';
import { MINUTE } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { solverPartition } from '../../store/kinds/fields.ts';
import { type Notice, OUTBOX_PREFIX, outboxes, receivers } from '../../store/kinds/notices.ts';
import { getPage, type Page, type PageRequest } from '../../store/page.ts';
import { getOne, within } from '../../store/read.ts';
import { newTimedId } from '../../store/store.ts';
import { transact } from '../../store/transact.ts';
import { deliveryViews } from '../../views/notice.ts';
import type { Context, PortalContext } from '../context.ts';
import { track } from '../tracking.ts';
import { heed, postNotice, reopen } from './receivers.ts';

/** Anyone can sign up, and each test makes Fillwatch call a URL of the solver's choosing. */
export const TESTS_A_MINUTE = 10;

function checkUrl(context: PortalContext, url: string): void {
  const objection = context.webhooks.objectionTo(url);
  if (objection) throw new Refusal(400, `url: ${objection}`);
}

function putWebhook(tx: Tx, solverId: string, url: string) {
  const account = track(tx, solverId);
  const secret = `whsec_${randomBytes(32).toString('base64')}`;
  tx.put(accounts, { ...account, webhook: { ...account.webhook, url, secret } });
  reopen(tx, solverId);
  return { url, secret };
}

/** Every call makes a new signing secret, which is also how one is rotated. */
export async function setWebhook(context: PortalContext, solverId: string, url: string) {
  checkUrl(context, url);
  return transact(context, (tx) => putWebhook(tx, solverId, url));
}

/** For a form, which is easily sent again: an unchanged URL keeps its secret, and none is returned. */
export async function saveWebhook(context: PortalContext, solverId: string, url: string) {
  checkUrl(context, url);
  return transact(context, (tx): { url: string; secret?: string } => {
    if (tx.get(accounts, { solverId })?.webhook?.url !== url) return putWebhook(tx, solverId, url);
    reopen(tx, solverId);
    return { url };
  });
}

export const removeWebhook = (context: Context, solverId: string): Promise<void> =>
  transact(context, (tx) => {
    tx.put(accounts, { ...track(tx, solverId), webhook: undefined });
    reopen(tx, solverId);
  });

export async function readWebhook(context: Context, solverId: string): Promise<WebhookAnswer> {
  const [account, receiver] = await Promise.all([
    getOne(context, accounts, { solverId }),
    getOne(context, receivers, { solverId }),
  ]);
  const disabledAt = receiver?.disabledAt;
  return { url: account?.webhook?.url ?? null, ...(disabledAt !== undefined && { disabledAt: iso(disabledAt) }) };
}

/** Posts a signed notice of type `test` now, once, and lists it among the deliveries. Shadow mode does not stop it. */
export async function testWebhook(context: PortalContext, solverId: string): Promise<TestAnswer> {
  const webhook = await transact(context, (tx) => startTest(tx, solverId));
  const at = context.clock.now();
  const notice = { id: `msg_${randomBytes(16).toString('hex')}`, type: 'test', at, scope: 'solver' } as const;
  const reply = await postNotice(context, solverId, webhook, notice);
  const { delivered, result } = reply;
  const delivery: Notice['delivery'] = {
    state: delivered ? 'delivered' : 'abandoned',
    attempts: 1,
    lastAttemptAt: at,
    result,
  };
  const outbox = { solverId, id: newTimedId(context, at), createdAt: at, notices: [{ ...notice, delivery }] };
  await transact(context, (tx) => {
    tx.put(outboxes, outbox);
    heed(tx, solverId, webhook, reply);
  });
  return { id: notice.id, delivered, result };
}

function startTest(tx: Tx, solverId: string) {
  const webhook = tx.peek(accounts, { solverId })?.webhook;
  if (!webhook) throw new Refusal(409, 'There is no webhook to test. Set one first.');
  const receiver = tx.get(receivers, { solverId });
  const recent = (receiver?.testedAt ?? []).filter((at) => at > tx.now - MINUTE);
  if (recent.length >= TESTS_A_MINUTE) {
    throw new Refusal(429, `A webhook can be tested ${TESTS_A_MINUTE} times a minute. Try again in a minute.`);
  }
  tx.put(receivers, { ...receiver, solverId, testedAt: [...recent, tx.now] });
  return webhook;
}

/** The last week's notices. `limit` counts changes, and one change can have a notice for each of its scopes. */
export async function listDeliveries(
  context: Context,
  solverId: string,
  request: PageRequest,
): Promise<Page<AnyDelivery>> {
  const page = await getPage(context, outboxes, within(solverPartition(solverId), OUTBOX_PREFIX), request);
  return { ...page, data: page.data.flatMap(deliveryViews) };
}
