import { Logger } from '@aws-lambda-powertools/logger';
import * as z from 'zod';
import { INBOX } from '../../functions/console/visit/paths.ts';
import { waitForDistantHosts } from '../../shared/connections.ts';
import { parse } from '../../shared/contract/parse.ts';
import { deploymentPolicy } from '../../shared/contract/policy.ts';
import { supportUrl } from '../../shared/contract/scalars.ts';
import { time } from '../../shared/contract/time.ts';
import { Refusal } from '../../shared/errors.ts';
import { readPolicyFile } from '../../shared/json-file.ts';
import { type LocalKeys, prepareData } from '../local/first-start.ts';
import { startServer } from '../local/server.ts';
import { whenAskedToStop } from '../local/stop.ts';
import { dynamoStorage, embeddedStorage } from '../local/storage.ts';
import { welcome } from '../local/welcome.ts';

export interface ServeOptions {
  port: string;
  data: string;
  table: string;
  empty?: boolean;
  manualClock?: string;
  dynamodb?: string;
  policy?: string;
  supportUrl?: string;
}

const PORT = 'must be a whole number from 0 to 65535';

/** Runs the local server until it is interrupted. */
export async function serve(options: ServeOptions): Promise<void> {
  const { data, empty = false } = options;
  const settings = {
    port: parse(z.coerce.number(PORT).int(PORT).min(0, PORT).max(65_535, PORT), options.port, '--port'),
    manualClock: parse(time.optional(), options.manualClock, '--manual-clock'),
    supportUrl: parse(supportUrl.optional(), options.supportUrl, '--support-url'),
    policy: deploymentPolicy(options.policy && readPolicyFile(options.policy), process.env),
  };
  const endpoint = parse(
    z.url({ protocol: /^https?$/, error: 'must be an http:// URL' }).optional(),
    options.dynamodb,
    '--dynamodb',
  );
  const operatorKey = process.env.OPERATOR_API_KEY?.trim();
  if (/[^ -~]/.test(operatorKey ?? '')) {
    throw new Refusal(400, 'OPERATOR_API_KEY: must be printable ASCII, since it is sent in a header');
  }

  waitForDistantHosts();
  let keys: LocalKeys = {};
  let inboxUrl = '';
  const server = await startServer({
    ...settings,
    storage: endpoint ? await dynamoStorage(endpoint, options.table) : await embeddedStorage(data),
    log: new Logger({ serviceName: 'fillwatch' }),
    // The body of a sign-in email is a secret, so it stays behind the operator's key.
    showMail: ({ to, subject }) => console.log(`Mail to ${to}, not sent: ${subject}. Read it at ${inboxUrl}`),
    async prepare(context, parts) {
      inboxUrl = context.site.url + INBOX;
      keys = await prepareData(context, parts, { data, empty, operatorKey });
    },
  });
  whenAskedToStop(server.close);
  console.log(await welcome(server, keys));
}
