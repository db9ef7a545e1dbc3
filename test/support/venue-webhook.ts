import { Webhook } from 'standardwebhooks';
import { noticeBody } from '../../shared/contract/webhooks.ts';
import { startReceiver } from './receiver.ts';

/** Gives the venue a webhook. The function that it returns gives the notices so far, verified, or those of one type. */
export async function listenAsVenue(fillwatch, answer) {
  const { url, received } = await startReceiver(answer);
  const { secret } = await fillwatch.admin('PUT', '/webhook', { url });
  return (type) =>
    received
      .map(({ body, headers }) => noticeBody.parse(new Webhook(secret).verify(body, headers)))
      .filter((notice) => type === undefined || notice.type === type);
}
