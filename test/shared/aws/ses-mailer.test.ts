import { expect, test } from 'vitest';
import { timeouts } from '../../../shared/aws/client-config.ts';
import { sesMailer } from '../../../shared/aws/ses-mailer.ts';
import { MailRefused } from '../../../shared/outbound/ports.ts';
import { HANG_UP, serveAws, sesError, sesStandIn } from './stand-ins.ts';

const SENDER = { address: 'alerts@example.com', configurationSet: 'feedback' };
const MAIL = { to: 'a+b@example.com', subject: 'Zürich & 東京 paused', text: '1 < 2 ✓\n', html: '<p>1 &lt; 2 ✓</p>' };

const errorOf = (config) =>
  sesMailer(SENDER, config)
    .send(MAIL)
    .catch((error) => error);

test('an email arrives whole, as text and HTML, through the configuration set', async () => {
  const ses = sesStandIn({ configurationSets: ['feedback'] });
  await sesMailer(SENDER, (await serveAws(ses.answer)).config).send(MAIL);
  expect(ses.sent).toEqual([{ ...MAIL, from: SENDER.address, configurationSet: 'feedback' }]);
});

test('each email has a connection of its own', async () => {
  const { config, requests } = await serveAws(sesStandIn({ configurationSets: ['feedback'] }).answer);
  const mailer = sesMailer(SENDER, config);
  for (let i = 0; i < 3; i++) await mailer.send(MAIL);
  expect(new Set(requests.map(({ port }) => port)).size).toBe(3);
});

test("the sandbox's refusal of an unverified recipient says so", async () => {
  const error = await errorOf(
    (await serveAws(sesStandIn({ configurationSets: ['feedback'], verified: [] }).answer)).config,
  );
  expect(error).toBeInstanceOf(MailRefused);
  expect(error.message).toBe('MessageRejected: Email address is not verified.');
});

test.each([
  ['throttling', true, sesError(400, 'Throttling')],
  ['a denial', true, sesError(403, 'AccessDenied')],
  ['a paused account', true, sesError(400, 'AccountSendingPausedException')],
  ['a 408', false, sesError(408, 'RequestTimeout')],
  ['a 500', false, sesError(500, 'InternalFailure')],
  ['a 503', false, sesError(503, 'ServiceUnavailable')],
  ['a reset', false, HANG_UP],
])('%s is not retried, and is a refusal: %s', async (_, refused, answer) => {
  const { config, requests } = await serveAws(() => answer);
  const error = await errorOf(config);
  expect(error).toBeInstanceOf(Error);
  expect([error instanceof MailRefused, requests.length]).toEqual([refused, 1]);
});

test('silence is an unknown result', async () => {
  const { config } = await serveAws(() => new Promise(() => {}));
  const error = await errorOf({ ...config, ...timeouts(100) });
  expect([error.name, error instanceof MailRefused]).toEqual(['TimeoutError', false]);
});

test('a connection that was never made is a refusal', async () => {
  const { config, close } = await serveAws(() => HANG_UP);
  close();
  expect(await errorOf(config)).toBeInstanceOf(MailRefused);
});

test('so is a time-out while connecting', async () => {
  const { config, requests } = await serveAws(() => HANG_UP);
  const requestHandler = { connectionTimeout: 50, httpAgent: { lookup() {} } };
  const endpoint = config.endpoint.replace('127.0.0.1', 'localhost');
  const error = await errorOf({ ...config, endpoint, requestHandler });
  expect([error instanceof MailRefused, error.cause.name, requests.length]).toEqual([true, 'TimeoutError', 0]);
});
