import { randomBytes } from 'node:crypto';
import { iso } from '../../contract/time.ts';
import type { AnyDelivery, TestAnswer, WebhookAnswer, WebhookFormat } from '../../contract/webhooks.ts';
import { Refusal } from '../../errors.ts';
import type { Webhook } from '../../outbound/ports.ts';
import { MINUTE, sortable } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { solverPartition } from '../../store/kinds/fields.ts';
import { type Notice, OUTBOX_PREFIX, outboxes, receivers, VENUE } from '../../store/kinds/notices.ts';
import { venueSettings } from '../../store/kinds/venue.ts';
import { getPage, type Page, type PageRequest } from '../../store/page.ts';
import { getRange, within } from '../../store/read.ts';
import { newTimedId } from '../../store/store.ts';
import { transact, transactAll, valuesOf } from '../../store/transact.ts';
import { deliveryViews } from '../../views/notice.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context, PortalContext } from '../context.ts';
import { webhookOf } from '../ledger/notices.ts';
import { track } from '../tracking.ts';
import { noteReply, OPEN, postNotice, RETRIED_FOR, receiverOf } from './receivers.ts';

// A recipient is a solver's id, or VENUE. The operator who changes the venue's webhook is named for the audit log.

/** Anyone can sign up, and each test makes Fillwatch call a URL of the solver's choosing. */
export const TESTS_A_MINUTE = 10;

/** The rest of a URL is long, and often holds a token. */
export const hostOf = (url: string): string => new URL(url).host;

function putWebhook(context: Context, tx: Tx, recipient: string, webhook: Webhook | undefined, operator?: Operator) {
  const before = webhookOf(tx, recipient);
  const isSameCall = (['url', 'format', 'secret'] as const).every((part) => before?.[part] === webhook?.[part]);
  if (recipient === VENUE) tx.put(venueSettings, { ...tx.get(venueSettings, {}), webhook });
  else tx.put(accounts, { ...track(tx, recipient), webhook });
  const receiver = receiverOf(tx, recipient);
  tx.put(receivers, { ...receiver, ...OPEN, lastAttempt: isSameCall ? receiver.lastAttempt : undefined });
  const details = webhook && { host: hostOf(webhook.url), ...(webhook.format && { format: webhook.format }) };
  if (operator) audit(context, tx, operator, webhook ? 'webhook.set' : 'webhook.remove', details);
}

interface Setting {
  format?: WebhookFormat;
  operator?: Operator;
  /** Only a new URL gets a new secret. */
  keepsSecret?: boolean;
}

/** Makes a new signing secret, which is also how one is rotated. */
export async function setWebhook(
  context: PortalContext,
  recipient: string,
  url: string,
  { format, operator, keepsSecret = false }: Setting = {},
): Promise<Webhook> {
  const objection = context.webhooks.objectionTo(url);
  if (objection) throw new Refusal(400, `url: ${objection}`);
  const webhook = await transact(context, (tx) => {
    const before = webhookOf(tx, recipient);
    const secret = keepsSecret && before?.url === url ? before.secret : `whsec_${randomBytes(32).toString('base64')}`;
    putWebhook(
      context,
      tx,
      recipient,
      { ...before, url, secret, format: format === 'text' ? format : undefined },
      operator,
    );
    return { url, secret };
  });
  await releaseNotices(context, recipient);
  return webhook;
}

export const removeWebhook = (context: Context, recipient: string, operator?: Operator): Promise<void> =>
  transact(context, (tx) => putWebhook(context, tx, recipient, undefined, operator));

const outboxesOf = (recipient: string) => within(solverPartition(recipient), OUTBOX_PREFIX);

/** Has the next sweep post the notices that wait out a backoff or a `Retry-After`. */
async function releaseNotices(context: Context, recipient: string): Promise<void> {
  const now = context.clock.now();
  // A notice is retried for a day, and its last attempt may be put off by another.
  const from = OUTBOX_PREFIX + sortable(now - 2 * RETRIED_FOR);
  const recent = await getRange(context, outboxes, { ...outboxesOf(recipient), from });
  const tasks = recent
    .filter(({ dueAt = now }) => dueAt > now)
    .map((id) => (tx: Tx) => {
      const outbox = tx.get(outboxes, id);
      if (outbox?.dueAt !== undefined) tx.put(outboxes, { ...outbox, dueAt: tx.now });
    });
  valuesOf(await transactAll(context, tasks));
}

export const readRecipient = (context: Context, recipient: string) =>
  transact(context, (tx) => ({
    receiver: tx.peek(receivers, { solverId: recipient }),
    webhook: webhookOf(tx, recipient),
  }));

export async function readWebhook(context: Context, recipient: string): Promise<WebhookAnswer> {
  const { webhook, receiver } = await readRecipient(context, recipient);
  if (!webhook) return { url: null };
  const { disabledAt, lastAttempt } = receiver ?? {};
  const failingSince = lastAttempt?.failingSince;
  const tried = failingSince === undefined ? 'working' : 'failing';
  return {
    url: webhook.url,
    format: webhook.format ?? 'full',
    state: disabledAt !== undefined ? 'disabled' : lastAttempt ? tried : 'untried',
    ...(lastAttempt && { lastAttemptAt: iso(lastAttempt.at), lastResult: lastAttempt.result }),
    ...(failingSince !== undefined && { failingSince: iso(failingSince) }),
    ...(disabledAt !== undefined && { disabledAt: iso(disabledAt) }),
  };
}

/** Posts a signed notice of type `test` now, once, and lists it among the deliveries. Shadow mode does not stop it. */
export async function testWebhook(context: PortalContext, recipient: string): Promise<TestAnswer> {
  const webhook = await transact(context, (tx) => startTest(tx, recipient));
  const at = context.clock.now();
  const scope = recipient === VENUE ? undefined : 'solver';
  const notice = { id: `msg_${randomBytes(16).toString('hex')}`, type: 'test', at, scope } as const;
  // A `Retry-After` in the answer to a test must not hold back real notices.
  const { restUntil: _, ...reply } = await postNotice(context, recipient, webhook, notice);
  const { delivered, result } = reply;
  const delivery: Notice['delivery'] = {
    state: delivered ? 'delivered' : 'abandoned',
    attempts: 1,
    lastAttemptAt: at,
    result,
  };
  const outbox = {
    solverId: recipient,
    id: newTimedId(context, at),
    createdAt: at,
    notices: [{ ...notice, delivery }],
  };
  await transact(context, (tx) => {
    tx.put(outboxes, outbox);
    noteReply(tx, recipient, webhook, reply);
  });
  if (delivered) await releaseNotices(context, recipient);
  return { id: notice.id, delivered, result };
}

function startTest(tx: Tx, recipient: string) {
  const receiver = receiverOf(tx, recipient);
  const webhook = webhookOf(tx, recipient);
  if (!webhook) throw new Refusal(409, 'There is no webhook to test. Set one first.');
  const recent = (receiver.testedAt ?? []).filter((at) => at > tx.now - MINUTE);
  if (recent.length >= TESTS_A_MINUTE) {
    throw new Refusal(429, `A webhook can be tested ${TESTS_A_MINUTE} times a minute. Try again in a minute.`);
  }
  tx.put(receivers, { ...receiver, testedAt: [...recent, tx.now] });
  return webhook;
}

/** The last week's notices. `limit` counts changes, and one change can have a notice for each of its scopes. */
export async function listDeliveries(
  context: Context,
  recipient: string,
  request: PageRequest,
): Promise<Page<AnyDelivery>> {
  const page = await getPage(context, outboxes, outboxesOf(recipient), request);
  return { ...page, data: page.data.flatMap(deliveryViews) };
}
