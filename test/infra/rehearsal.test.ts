import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { UpdateTableCommand } from '@aws-sdk/client-dynamodb';
import { describe, expect, test } from 'vitest';
import { createTable } from '../../shared/aws/create-table.ts';
import { chainOf } from '../shared/usecases/reader/support.ts';
import { HOUR, MINUTE, repeat } from '../support/events.ts';
import { dynamodb } from '../support/tables.ts';
import { deploy } from './rehearsal/cloud.ts';
import { LAMBDA_NODE } from './rehearsal/instance.ts';
import { goLive, runCheck, runFirstKey } from './rehearsal/users.ts';
import { SENDER, synthesise } from './synthesis.ts';

const SUPPORT = 'https://help.example.com/solvers';
const stack = synthesise({ supportUrl: SUPPORT });

function expectNoErrors({ logs }) {
  const errors = logs.filter(({ level }) => level === 'ERROR');
  expect(errors, errors[0]?.error?.message).toEqual([]);
}

const restrictionsOf = async (live) => (await live.venue('GET', '/restrictions')).solvers;
const expectNoRestrictions = async (live) => expect(await restrictionsOf(live)).toEqual([]);

/** A streak outlasts its pause, until a fill on time. */
const expectOnlyStreak = async (live, { id }) =>
  expect(await restrictionsOf(live)).toEqual([{ solverId: id, scopes: [], givesWay: [expect.any(Object)] }]);

/** The last step of a first deployment. */
async function playCheck(live) {
  const { code, stdout } = await runCheck(live, live.keys.operator, 'ops@example.com');
  expect(code, stdout).toBe(0);
  expect(stdout).toMatch(/^ok +mail +The account is out of .*^ok +mail +The sweep sent .*^ok +timer /ms);
  expect(live.mail.splice(0)).toMatchObject([{ from: SENDER, to: 'ops@example.com' }]);
  const left = [
    (await live.venue('GET', '/solvers')).data,
    (await live.admin('GET', '/pauses')).data,
    [...live.timers],
  ];
  expect(left).toEqual([[], [], []]);
}

/** Silence, a pause, its email, its timer, a trial and back. */
async function playPause(live, acme) {
  await live.report(repeat(3, () => acme.open()));
  await live.wait(13 * MINUTE);
  expectNoErrors(live);
  expect(await acme.skipped()).toBe('paused');
  expect(live.mail).toMatchObject([{ from: SENDER, to: acme.email }]);
  for (const link of [SUPPORT, `${live.outputs.Url}/console/pauses/`]) expect(live.mail[0].text).toContain(link);
  const { pause } = await acme.chain();
  expect([...live.timers.values()].map(({ at }) => at)).toContain(Date.parse(pause.endsAt));

  // The sweep would give a timer two more minutes, so only the timer can have taken the pause out of the restrictions.
  await live.wait(HOUR);
  expect([live.timers.size, live.deadLetters]).toEqual([0, []]);
  await expectOnlyStreak(live, acme);
  expect((await acme.chain()).status).toBe('trial');

  const slots = repeat(3, () => acme.open());
  await live.report(slots);
  expect(await acme.skipped()).toBe('trial_full');
  await live.report(slots.map((order) => acme.fill(order)));
  await live.report(acme.filled(17));
  expect([(await acme.chain()).status, await acme.skipped()]).toEqual(['active', null]);
}

/** A link by email, a form and a cookie, all through the gateway's payloads. */
async function playSignIn(live, acme) {
  const headers = { 'content-type': 'application/x-www-form-urlencoded', origin: live.outputs.Url };
  const post = (address, form) => live.request('POST', address, { headers, body: String(new URLSearchParams(form)) });
  // The gateway throttles only the exact path.
  const { statusCode, headers: sent } = await post('/console/sign-in/?next=1', { do: 'send-link', email: acme.email });
  expect([statusCode, sent.location]).toEqual([307, '/console/sign-in?next=1']);
  await post('/console/sign-in', { do: 'send-link', email: acme.email });
  const [link] = /https:\S+token=\S+/.exec(live.mail.at(-1).text);
  const { cookies } = await post(link, { do: 'sign-in', solverId: acme.id });
  const page = await live.request('GET', '/console', { headers: { cookie: `other=1; ${cookies[0].split(';')[0]}` } });
  expect([page.statusCode, page.text]).toEqual([200, expect.stringContaining(acme.id)]);
}

/** The remaining paths to AWS, so that every right is used. */
async function playTheRest(live, acme) {
  const misses = (answer) => answer.data.map(({ outcome }) => outcome);
  expect(misses(await live.venue('GET', `/solvers/${acme.id}/orders?outcome=missed`))).toEqual(
    repeat(3, () => 'missed'),
  );
  expect(misses(await acme.call('GET', '/orders?outcome=missed'))).toHaveLength(3);
  expect((await live.venue('GET', '/solvers')).data).toMatchObject([{ solverId: acme.id }]);

  // Too short for a timer, so the sweep ends it.
  await acme.pause(30);
  await live.wait(MINUTE);
  await expectNoRestrictions(live);

  // With no streak beside the pause, the timer deletes the whole restriction.
  await acme.pause(10 * MINUTE);
  for (const seconds of [MINUTE, 10 * MINUTE]) await live.wait(seconds);
  await expectNoRestrictions(live);

  // An order notices each pause's end first, which leaves the sweep and the timer only a guard on the scope.
  for (const seconds of [30, 10 * MINUTE]) {
    await acme.pause(seconds);
    await live.wait(1);
    live.skip(seconds);
    await live.report(acme.filled(1));
    await live.wait(1);
    expect([live.timers.size, live.deadLetters]).toEqual([0, []]);
  }

  await live.feedback(live.mail[0], 'bounce', { bounceType: 'Permanent' });
  expect((await live.admin('GET', '/suppressions')).data).toMatchObject([{ email: acme.email, cause: 'bounce' }]);
  await live.admin('DELETE', `/keys/${acme.keyId}`);
}

/** The venue reports only openings. Their fills come so late that the reader also has a pause to void. */
async function playReader(live) {
  const bolt = await live.solver('bolt');
  const chain = await chainOf(live, bolt, 10);
  await chain.set({ confirmations: 0 });
  const orders = [await chain.open(), await chain.open(), await chain.open()];
  for (const seconds of [13 * MINUTE, MINUTE]) await live.wait(seconds);
  expect((await bolt.call('GET', '/reliability')).solver.status).toBe('paused');
  for (const order of orders) order.fill();
  await live.wait(MINUTE);
  expect((await bolt.call('GET', '/orders')).data.map(({ reason }) => reason)).toEqual(repeat(3, () => 'filled_late'));
  await expectOnlyStreak(live, bolt);
  (await chain.open()).fill();
  await live.wait(MINUTE);
  await expectNoRestrictions(live);
}

async function rehearse(live) {
  const acme = await live.solver('acme');
  for (const play of [playPause, playSignIn, playTheRest, playReader]) await play(live, acme);
}

/** The stack, with `change` applied to each resource whose type and logical id match. */
function altered(type, id, change, from = stack) {
  const template = structuredClone(from.template);
  for (const [logicalId, { Type, Properties }] of Object.entries(template.Resources)) {
    if (Type === `AWS::${type}` && logicalId.includes(id))
      change(Properties, () => delete template.Resources[logicalId]);
  }
  return { ...stack, template };
}

const withoutRight = (id, action, from = stack) =>
  altered(
    'IAM::Policy',
    id,
    ({ PolicyDocument }) => {
      for (const statement of PolicyDocument.Statement)
        statement.Action = [statement.Action].flat().filter((other) => other !== action);
    },
    from,
  );

const withoutVariable = (id, name) =>
  altered('Lambda::Function', id, ({ Environment }) => delete Environment.Variables[name]);

const without = (type, id) => altered(type, id, (_, remove) => remove());

const withoutIndex = (name) =>
  altered('DynamoDB::Table', '', (table) => {
    table.GlobalSecondaryIndexes = table.GlobalSecondaryIndexes.filter(({ IndexName }) => IndexName !== name);
    table.AttributeDefinitions = table.AttributeDefinitions.filter(
      ({ AttributeName }) => !AttributeName.startsWith(name),
    );
  });

describe.skipIf(!dynamodb)('the deploy rehearsal', () => {
  test('a pause plays from the template alone, within the rights that it grants, and with none to spare', async () => {
    const live = await goLive(stack);
    await playCheck(live);
    await rehearse(live);
    // A report writes all that it guards, so it sends a bare check only after a race, which is not played here.
    expect(live.iam.unusedRights()).toEqual([expect.stringMatching('venue.*: dynamodb:ConditionCheckItem')]);
    expectNoErrors(live);
    for (const key of Object.values(live.keys)) expect(JSON.stringify(live.logs)).not.toContain(key);
  });

  test('once a stack uses a restored table, a deployment that leaves the setting out is refused', async () => {
    const cloud = await deploy(stack);
    await cloud.update(stack);
    for (const table of repeat(2, () => `restored-${randomUUID()}`)) {
      await createTable(cloud.client, table);
      await cloud.update(synthesise({ table }));
      await expect(cloud.update(stack)).rejects.toThrow(new RegExp(`-c table=${table}$`));
    }
  });

  test('a table that does not exist or lacks an index is refused, at first and in an update', async () => {
    const table = `other-${randomUUID()}`;
    const onThatTable = synthesise({ table });
    await expect(deploy(onThatTable)).rejects.toThrow(`The table ${table} does not exist`);

    const cloud = await deploy(stack);
    await createTable(cloud.client, table);
    const GlobalSecondaryIndexUpdates = [{ Delete: { IndexName: 'sparse' } }];
    await cloud.client.send(new UpdateTableCommand({ TableName: table, GlobalSecondaryIndexUpdates }));
    await expect(cloud.update(onThatTable)).rejects.toThrow(/(lacks the|its) index sparse/);
    // CloudFormation then puts the earlier settings back.
    await cloud.update(stack);
  });

  async function checkOf(deployed, options) {
    const cloud = await deploy(deployed, { isLenient: true, ...options });
    return runCheck(cloud, await runFirstKey({ table: cloud.outputs.TableName }), 'ops@example.com');
  }

  test('the check has a failed line for each right that is missing', async () => {
    const missing = [
      ['ReadMailQuota', 'ses:GetSendQuota', /mail .* is denied ses:GetSendQuota/],
      ['venue', 'dynamodb:Query', /The venue function could not read/],
      ['venue', 'dynamodb:PutItem', /The venue function could not record an event/],
      ['SendMail', 'ses:SendEmail', /mail .*could not email .* is denied ses:SendEmail/],
      ['SetTimers', 'iam:PassRole', /timer .*could not set a timer.* is denied iam:PassRole/],
    ];
    const { code, failed } = await checkOf(
      missing.reduce((from, [id, action]) => withoutRight(id, action, from), stack),
    );
    expect([code, failed]).toEqual([1, missing.map(([, , line]) => expect.stringMatching(line))]);
  });

  test('the check finds the SES sandbox, and a timer that may not invoke its function', async () => {
    const { stdout, failed } = await checkOf(withoutRight('TimerInvoker', 'lambda:InvokeFunction'), {
      verified: [SENDER],
    });
    expect(stdout).toMatch(/^warning +mail +The account is in the SES sandbox/m);
    expect(failed).toEqual(
      [/Email address is not verified/, /timer .*nothing came of it/].map((line) => expect.stringMatching(line)),
    );
  });

  test('the check finds a sweep that may not write', async () => {
    const { failed } = await checkOf(withoutRight('sweep', 'dynamodb:PutItem'));
    expect(failed).toContainEqual(expect.stringMatching(/sweep .*No sweep sent the email/));
  });

  test.each([
    ['a right on the table', withoutRight('venue', 'dynamodb:PutItem'), /venue.* is denied dynamodb:PutItem/],
    ['the right to pass a role', withoutRight('SetTimers', 'iam:PassRole'), /sweep.* is denied iam:PassRole/],
    ["the reader's schedule", without('Scheduler::Schedule', 'ReadEachMinute'), /to be 'paused'/],
    ['a variable', withoutVariable('sweep', 'FILLWATCH_TIMER_GROUP'), 'FILLWATCH_TIMER_GROUP: is required'],
    ["one of the venue's routes", without('ApiGatewayV2::Route', 'events'), 'POST /events is routed to the portal'],
    ['the default route', without('ApiGatewayV2::Route', 'Rest'), 'No route takes GET /api/v1/solver/reliability'],
    ["the gateway's permission", without('Lambda::Permission', 'events'), /may not invoke .*venue/],
    ['the sparse index', withoutIndex('sparse'), /does not have the specified index/],
    ['the list index', withoutIndex('list'), /does not have the specified index/],
  ])('it fails without %s', async (_, broken, message) => {
    await expect(goLive(broken).then(rehearse)).rejects.toThrow(message);
  });
});

if (process.env.LAMBDA_NODE) {
  test("LAMBDA_NODE is the version of Node in the template's runtime", () => {
    const [major] = /\d+/.exec(execFileSync(LAMBDA_NODE, ['--version'], { encoding: 'utf8' }));
    const runtimes = Object.values(stack.template.Resources).flatMap(({ Properties }) => Properties?.Runtime ?? []);
    expect(new Set(runtimes)).toEqual(new Set([`nodejs${major}.x`]));
  });
}
