import { GetSendQuotaCommand, SESClient, type SESClientConfig, SendEmailCommand } from '@aws-sdk/client-ses';
import { type Mailer, MailRefused } from '../outbound/ports.ts';
import { type SdkError, timeouts } from './client-config.ts';

export interface Sender {
  address: string;
  /** It routes bounces and complaints back to this deployment. */
  configurationSet: string;
}

/** No connection was made, so no byte reached SES. The SDK's two kinds of time-out differ only in their messages. */
const neverConnected = ({ code = '', message }: SdkError): boolean =>
  ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'].includes(code) || message.includes('did not establish a connection');

/** SES's first API tells the sandbox only by its limit. */
const SANDBOX_EMAILS_A_DAY = 200;

/** SES has no idempotency token, so each email gets one attempt. */
export function sesMailer({ address, configurationSet }: Sender, config: SESClientConfig = {}): Mailer {
  // A connection kept while Lambda froze the process may be dead, and its reset would leave the result unknown.
  const agent = { keepAlive: false };
  const requestHandler = { ...timeouts(10_000).requestHandler, httpAgent: agent, httpsAgent: agent };
  const client = new SESClient({ requestHandler, ...config, maxAttempts: 1 });
  // For asking about the sandbox. A page waits for the answer, and SES allows one call a second, so it has a short
  // time-out and one retry.
  const asker = new SESClient({ ...timeouts(2000), ...config, maxAttempts: 2 });
  const content = (Data: string) => ({ Data, Charset: 'UTF-8' });
  return {
    async send({ to, subject, text, html }) {
      const command = new SendEmailCommand({
        Source: address,
        Destination: { ToAddresses: [to] },
        Message: { Subject: content(subject), Body: { Text: content(text), Html: content(html) } },
        ConfigurationSetName: configurationSet,
      });
      await client.send(command).catch((error: SdkError) => {
        throw isRefusal(error) ? new MailRefused(`${error.name}: ${error.message}`, { cause: error }) : error;
      });
    },
    isInSandbox: async () => (await asker.send(new GetSendQuotaCommand())).Max24HourSend === SANDBOX_EMAILS_A_DAY,
  };
}

/** After a later time-out, a reset or a 5xx, SES may have taken the email all the same. */
function isRefusal(error: SdkError): boolean {
  const status = error.$metadata?.httpStatusCode ?? 0;
  const isRejected = status >= 400 && status < 500 && status !== 408;
  return isRejected || neverConnected(error) || error.name === 'CredentialsProviderError';
}
