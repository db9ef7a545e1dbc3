import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

// SES and Scheduler on the wire, with the constraints that AWS documents and the SDK does not check.

export const REGION = 'eu-west-1';

/** What `answer` returns to drop the connection after the request has been read. */
export const HANG_UP = Symbol('hang up');

/** Serves `answer` on loopback for the length of the test. `config` points an SDK client at it. */
export async function serveAws(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { method, url, headers, socket } = incoming;
    const request = { method, url, headers, port: socket.remotePort, body: await text(incoming) };
    requests.push(request);
    const result = await answer(request);
    // The SDK would take the real date for a skewed clock, where a test has moved the time.
    response.sendDate = false;
    if (result === HANG_UP) socket.destroy();
    else response.writeHead(result.status, result.headers).end(result.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const endpoint = `http://127.0.0.1:${server.address().port}`;
  const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
  return { endpoint, requests, close, config: { endpoint, region: REGION, credentials } };
}

export const jsonError = (status, type, message = type, fields = {}) => ({
  status,
  headers: { 'content-type': 'application/x-amz-json-1.0', 'x-amzn-errortype': type },
  body: JSON.stringify({ __type: type, message, ...fields }),
});

export const cancelled = (...codes) =>
  jsonError(400, 'TransactionCanceledException', 'Transaction cancelled', {
    CancellationReasons: codes.map((Code) => ({ Code })),
  });

export const sesError = (status, code, message = code) => ({
  status,
  headers: { 'content-type': 'text/xml' },
  body: `<ErrorResponse><Error><Type>Sender</Type><Code>${code}</Code><Message>${message}</Message></Error></ErrorResponse>`,
});

export function emailOf({ body }) {
  const form = new URLSearchParams(body);
  // Without a character set, SES takes content for 7-bit ASCII.
  const content = (name) => {
    const data = form.get(`Message.${name}.Data`);
    return form.get(`Message.${name}.Charset`) === 'UTF-8' ? data : data?.replace(/\P{ASCII}/gu, '?');
  };
  return {
    action: form.get('Action'),
    from: form.get('Source'),
    to: form.get('Destination.ToAddresses.member.1'),
    subject: content('Subject'),
    text: content('Body.Text'),
    html: content('Body.Html'),
    configurationSet: form.get('ConfigurationSetName'),
  };
}

/** With `verified`, the account is in the sandbox and may write only to those addresses. */
export function sesStandIn({ configurationSets, verified }) {
  const sent = [];
  function answer(request) {
    const { action, ...email } = emailOf(request);
    if (action === 'GetSendQuota') {
      const quota = `<GetSendQuotaResult><Max24HourSend>${verified ? 200 : 50_000}.0</Max24HourSend></GetSendQuotaResult>`;
      return { status: 200, body: `<GetSendQuotaResponse>${quota}</GetSendQuotaResponse>` };
    }
    if (action !== 'SendEmail') return sesError(400, 'InvalidAction');
    if (![email.from, email.to].every((address) => /^[!-~]+@[!-~]+$/.test(address)))
      return sesError(400, 'InvalidParameterValue', 'Illegal address');
    if (/[\r\n]/.test(email.subject)) return sesError(400, 'InvalidParameterValue', 'Illegal subject');
    if (email.configurationSet && !configurationSets.includes(email.configurationSet))
      return sesError(400, 'ConfigurationSetDoesNotExist');
    if (verified && !verified.includes(email.to))
      return sesError(400, 'MessageRejected', 'Email address is not verified.');
    sent.push(email);
    const result = `<SendEmailResult><MessageId>${sent.length}</MessageId></SendEmailResult>`;
    return { status: 200, body: `<SendEmailResponse>${result}</SendEmailResponse>` };
  }
  return { sent, answer };
}

export const scheduleOf = ({ url, body }) => ({
  GroupName: 'default',
  ...JSON.parse(body),
  Name: decodeURIComponent(url.replace('/schedules/', '')),
});

export function schedulerStandIn({ groups, now }) {
  const schedules = new Map();
  const within = (value, least, most) => value === undefined || (value >= least && value <= most);
  function answer(request) {
    const schedule = scheduleOf(request);
    const { Name, GroupName, Target, ScheduleExpressionTimezone = 'UTC' } = schedule;
    const at = Date.parse(`${/^at\((\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)\)$/.exec(schedule.ScheduleExpression)?.[1]}Z`);
    const valid = {
      Name: /^[\w.-]{1,64}$/.test(Name),
      Description: within(schedule.Description?.length, 0, 512),
      // AWS does not say what a time in the past does.
      ScheduleExpression: at > now() && ScheduleExpressionTimezone === 'UTC',
      FlexibleTimeWindow: schedule.FlexibleTimeWindow?.Mode === 'OFF',
      Target: [Target?.Arn, Target?.RoleArn].every((arn) => arn?.startsWith('arn:')),
      RetryPolicy:
        within(Target?.RetryPolicy?.MaximumEventAgeInSeconds, 60, 86_400) &&
        within(Target?.RetryPolicy?.MaximumRetryAttempts, 0, 185),
    };
    const invalid = Object.keys(valid).filter((field) => !valid[field]);
    if (invalid.length > 0) return jsonError(400, 'ValidationException', `Invalid ${invalid}`);
    if (!groups.includes(GroupName)) return jsonError(404, 'ResourceNotFoundException', `No group ${GroupName}`);
    if (schedules.has(`${GroupName}/${Name}`)) return jsonError(409, 'ConflictException');
    schedules.set(`${GroupName}/${Name}`, { ...schedule, at });
    return { status: 200, body: JSON.stringify({ ScheduleArn: `arn:aws:scheduler:::schedule/${GroupName}/${Name}` }) };
  }

  /** The schedules whose time has come. A spent one stays, against the quota, unless it deletes itself. */
  function takeDue() {
    const due = [...schedules].filter(([, { at, spent }]) => at <= now() && !spent);
    for (const [key, schedule] of due) {
      schedule.spent = true;
      if (schedule.ActionAfterCompletion === 'DELETE') schedules.delete(key);
    }
    return due.map(([, schedule]) => schedule);
  }
  return { schedules, answer, takeDue };
}
