import { readFileSync } from 'node:fs';
import { CfnParameter, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { ApiMapping, DomainName } from 'aws-cdk-lib/aws-apigatewayv2';
import { Certificate } from 'aws-cdk-lib/aws-certificatemanager';
import { describe, expect, test } from 'vitest';
import { venueEndpoints } from '../../functions/routes/venue.ts';
import { allEndpoints } from '../../functions/service.ts';
import { Fillwatch } from '../../infra/index.ts';
import { createTable } from '../../shared/aws/create-table.ts';
import { TTL_ATTRIBUTE } from '../../shared/store/table.ts';
import { SIGN_IN_ANSWERED_AFTER } from '../../shared/usecases/access/sign-in.ts';
import { SWEEP_BUDGET } from '../../shared/usecases/sweep/sweep.ts';
import { routeFor } from './rehearsal/gateway.ts';
import { iamOf } from './rehearsal/iam.ts';
import { createResources, nameOf } from './rehearsal/resources.ts';
import { bundles, newApp, SENDER, synthesise } from './synthesis.ts';

const { template } = synthesise({ alarmEmail: 'on-call@example.com' });
const resources = createResources(template);
const { ofType, find, outputs } = resources;
const iam = iamOf(resources);
const serviceOf = (of) => of.ofType('Lambda::Function').filter((lambda) => nameOf(lambda) !== 'guard');
const lambdas = Object.fromEntries(ofType('Lambda::Function').map((lambda) => [nameOf(lambda), lambda]));

describe('the table', () => {
  const [table] = ofType('DynamoDB::Table');

  test('outlives its stack, can be restored, and expires items', () => {
    expect(template.Resources[table.id]).toMatchObject({ DeletionPolicy: 'Retain', UpdateReplacePolicy: 'Retain' });
    expect(table).toMatchObject({
      DeletionProtectionEnabled: true,
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
      TimeToLiveSpecification: { AttributeName: TTL_ATTRIBUTE, Enabled: true },
    });
  });

  test('keeps its logical id, since another would leave a deployment with a new and empty table', () => {
    expect(table.id).toBe('FillwatchTable33E87E3A');
  });

  test('is made, and a function is turned to it, only once the guard has agreed', () => {
    for (const { id } of [table, ...serviceOf(resources)])
      expect(template.Resources[id].DependsOn).toContain(ofType('Custom::FillwatchTableGuard')[0].id);
  });

  test('is the one that the local server makes on DynamoDB', async () => {
    const sent = [];
    const send = async ({ input }) => sent.push(input) && { Table: { TableStatus: 'ACTIVE' } };
    await createTable({ send }, 'local');
    const { TableName: _, ...shape } = sent[0];
    expect(table).toMatchObject(shape);
  });

  test('can be a restored one, which then has every right and the stack no table of its own', () => {
    const restored = createResources(synthesise({ table: 'restored' }).template);
    const rightsOn = (of, name) =>
      iamOf(of)
        .rights.filter(({ role, action }) => action.startsWith('dynamodb:') && !role.id.includes('guard'))
        .map(({ role, action, resource }) => `${role.id} ${action} ${resource.replace(`table/${name}`, '')}`)
        .toSorted();
    expect([restored.ofType('DynamoDB::Table'), restored.outputs.TableName]).toEqual([[], 'restored']);
    expect(rightsOn(restored, 'restored')).toEqual(rightsOn(resources, table.Ref));
    for (const { Environment } of serviceOf(restored)) expect(Environment.Variables.FILLWATCH_TABLE).toBe('restored');
  });
});

describe('the API', () => {
  const servedBy = (method, path) => nameOf(routeFor(resources, method, path).lambda);

  test("routes each of the venue's endpoints to the venue's function, and no other", () => {
    const toVenue = allEndpoints.filter(
      ({ method, path }) => servedBy(method, path.replace(/\{\w+\}/g, 'x')) === 'venue',
    );
    expect(toVenue).toEqual(venueEndpoints);
    expect(servedBy('GET', '/api/v1/orders/with/slashes')).toBe('venue');
    for (const path of ['/', '/health', '/openapi.json', '/console/orders'])
      expect(servedBy('GET', path)).toBe('portal');
  });

  test('throttles the venue, the operator, sign-ins and the rest apart, and logs no path or query', () => {
    const [{ id, DefaultRouteSettings, RouteSettings, AccessLogSettings }] = ofType('ApiGatewayV2::Stage');
    const keys = ['/console', '/api/v1/admin/keys', '/console/sign-in'].map(
      (path) => routeFor(resources, 'POST', path).routeKey,
    );
    expect(Object.keys(RouteSettings)).toEqual(keys);
    for (const key of keys) {
      expect(RouteSettings[key].ThrottlingRateLimit).toBeLessThan(DefaultRouteSettings.ThrottlingRateLimit);
      const route = ofType('ApiGatewayV2::Route').find(({ RouteKey }) => RouteKey === key);
      expect(template.Resources[id].DependsOn).toContain(route.id);
    }
    expect(AccessLogSettings.Format).toContain('$context.requestId');
    expect(AccessLogSettings.Format).not.toMatch(/path|query/i);
  });

  test("lets sign-ins hold less than half of a new account's ten instances", () => {
    const { ThrottlingRateLimit, ThrottlingBurstLimit } =
      ofType('ApiGatewayV2::Stage')[0].RouteSettings['POST /console/sign-in'];
    expect(ThrottlingBurstLimit + (ThrottlingRateLimit * SIGN_IN_ANSWERED_AFTER) / 1000).toBeLessThan(5);
  });
});

describe('the functions', () => {
  test('reach only the services that they use', () => {
    const servicesOf = ({ Role }) =>
      [
        ...new Set(iam.rights.filter(({ role }) => role.Arn === Role).map(({ action }) => action.split(':')[0])),
      ].toSorted();
    expect(
      Object.fromEntries(Object.entries(lambdas).map(([name, lambda]) => [name, servicesOf(lambda).join()])),
    ).toEqual({
      venue: 'dynamodb,logs',
      portal: 'dynamodb,logs,ses',
      sweep: 'dynamodb,iam,logs,scheduler,ses',
      reader: 'dynamodb,logs',
      timer: 'dynamodb,logs,sqs',
      feedback: 'dynamodb,logs,sqs',
      guard: 'logs',
    });
    expect(iam.rights.filter(({ action, resource }) => action.includes('*') || resource === '*')).toMatchObject([
      { action: 'ses:GetSendQuota' },
    ]);
    expect(ofType('IAM::Role').filter((role) => role.ManagedPolicyArns || role.Policies)).toEqual([]);
  });

  test("cannot send mail in another's name", () => {
    const { resource } = iam.rights.find((right) => right.resource.includes(':identity/'));
    const sendAs = (from) =>
      iam.requireRight(find(lambdas.portal.Role), 'ses:SendEmail', resource, { 'ses:FromAddress': from });
    sendAs(SENDER);
    expect(() => sendAs('billing@example.com')).toThrow('denied');
  });

  test('have time for their work, and answer before the gateway gives up', () => {
    for (const { Timeout } of [lambdas.venue, lambdas.portal]) expect(Timeout).toSatisfy((s) => s > 25 && s < 30);
    // A mail claim counts as abandoned after five minutes, which no sweep may outlast.
    expect(lambdas.sweep.Timeout).toSatisfy((s) => s > SWEEP_BUDGET / 1000 + 30 && s < 300);
  });

  test("fit a new account's 512 MB, unless they are given more", () => {
    expect(new Set(Object.values(lambdas).map(({ MemorySize }) => MemorySize))).toEqual(new Set([512]));
    const larger = serviceOf(createResources(synthesise({ memoryMb: '2048' }).template));
    expect(larger.filter(({ MemorySize }) => MemorySize === 2048).map(nameOf)).toEqual([
      'venue',
      'portal',
      'sweep',
      'reader',
    ]);
  });

  test('keep their logs for a limited time, and reserve no concurrency', () => {
    for (const lambda of Object.values(lambdas)) {
      expect(find(lambda.LoggingConfig.LogGroup).RetentionInDays).toBe(90);
      expect(lambda).not.toHaveProperty('ReservedConcurrentExecutions');
    }
  });

  test('have variables that fit in 4 KB with the longest settings', () => {
    const longest = synthesise({
      stackName: 'N'.repeat(64),
      sender: `${'s'.repeat(64)}@${`${'d'.repeat(60)}.`.repeat(3)}com`,
      supportUrl: 'https://example.com/'.padEnd(500, 'p'),
      publicUrl: `https://${`${'d'.repeat(60)}.`.repeat(4)}com`,
      table: 't'.repeat(255),
    });
    for (const { Environment } of serviceOf(createResources(longest.template)))
      expect(Buffer.byteLength(JSON.stringify(Environment.Variables))).toBeLessThan(3500);
  });
});

describe('the alarms', () => {
  const alarms = ofType('CloudWatch::Alarm');

  test('each tell the topic when they ring and when that is over. It lets CloudWatch publish and mails whoever is on call', () => {
    const topic = [outputs.AlarmTopicArn];
    for (const alarm of alarms) expect(alarm).toMatchObject({ AlarmActions: topic, OKActions: topic });
    iam.requireTrust(find(outputs.AlarmTopicArn), 'cloudwatch.amazonaws.com', alarms[0].Arn);
    expect(ofType('SNS::Subscription').filter(({ TopicArn }) => TopicArn === outputs.AlarmTopicArn)).toMatchObject([
      { Protocol: 'email', Endpoint: 'on-call@example.com' },
    ]);
  });

  test('reach the sender if nobody else is named', () => {
    const subscriptions = createResources(synthesise().template).ofType('SNS::Subscription');
    expect(subscriptions.filter(({ Protocol }) => Protocol === 'email')).toMatchObject([{ Endpoint: SENDER }]);
  });

  test('take silence for health, but for those that watch the sweep and the bounce rate', () => {
    const ringingInSilence = alarms.filter(({ TreatMissingData }) => TreatMissingData !== 'notBreaching');
    expect(ringingInSilence).toMatchObject([
      { MetricName: 'Sweeps', TreatMissingData: 'breaching' },
      { MetricName: 'Reputation.BounceRate', TreatMissingData: 'ignore' },
    ]);
  });

  test('are those that the operations guide explains', () => {
    const guide = readFileSync(new URL('../../docs/operations.md', import.meta.url), 'utf8');
    const explained = [...guide.matchAll(/^\| `([A-Z]\w+)` \|/gm)].map(([, name]) => `Fillwatch-${name}`);
    expect(alarms.map(({ AlarmName }) => AlarmName)).toEqual(explained);
  });
});

test('two stacks in one account share no name', () => {
  const NAMES = /^(Name|(Table|Function|Role|Queue|Topic|LogGroup|Alarm|Dashboard)Name)$/;
  const namesIn = (stackName) =>
    Object.values(synthesise({ stackName }).template.Resources)
      .filter(({ Type }) => !/Permission|EventInvokeConfig/.test(Type))
      .flatMap(({ Properties = {} }) => Object.entries(Properties).filter(([key]) => NAMES.test(key)))
      .map((entry) => JSON.stringify(entry));
  const [first, second] = ['A', 'B'].map((last) => namesIn('Fillwatch'.padEnd(63, 'x') + last));
  expect(first.length).toBeGreaterThan(ofType('CloudWatch::Alarm').length);
  expect(first.filter((name) => second.includes(name))).toEqual([]);
});

describe("in someone else's app", () => {
  const newStack = () => new Stack(newApp(), 'Theirs', { env: { account: '111122223333', region: 'eu-west-1' } });

  test('it needs no feature flags, takes values that are unknown until deployment, and completes a policy', () => {
    const stack = newStack();
    const sender = new CfnParameter(stack, 'Sender').valueAsString;
    new Fillwatch(stack, 'Breaker', { sender, bundles, policy: { pauses: { missPercent: 20 } } });
    const environments = Object.values(Template.fromStack(stack).findResources('AWS::Lambda::Function')).flatMap(
      ({ Properties }) => Properties.Environment?.Variables ?? [],
    );
    expect(environments.flatMap(({ FILLWATCH_SENDER }) => FILLWATCH_SENDER ?? [])).toEqual([
      { Ref: 'Sender' },
      { Ref: 'Sender' },
    ]);
    expect(JSON.parse(environments[0].FILLWATCH_POLICY).pauses).toEqual({ missPercent: 20 });
  });

  test('a domain can be mapped to its stage, and links then lead there', () => {
    const stack = newStack();
    const fillwatch = new Fillwatch(stack, 'Breaker', { sender: SENDER, bundles, publicUrl: 'https://fw.example.com' });
    const certificate = new Certificate(stack, 'Certificate', { domainName: 'fw.example.com' });
    const domainName = new DomainName(stack, 'Domain', { domainName: 'fw.example.com', certificate });
    new ApiMapping(stack, 'Mapping', { api: fillwatch.api, stage: fillwatch.stage, domainName });
    const made = Template.fromStack(stack);
    const [mapping] = Object.values(made.findResources('AWS::ApiGatewayV2::ApiMapping'));
    expect(mapping.Properties.Stage).toBe('$default');
    expect(mapping.DependsOn).toEqual(
      expect.arrayContaining(Object.keys(made.findResources('AWS::ApiGatewayV2::Stage'))),
    );
    expect(fillwatch.url).toBe('https://fw.example.com');
  });

  test.each([
    [{ sender: 'nobody' }, 'sender: must be an email address'],
    [{ policy: { pauses: { missesInARow: 51 } } }, 'policy.pauses.missesInARow: must be'],
    [{ name: 'has space' }, 'name: must be'],
    [{ bundles: 'nowhere' }, 'bundles: nowhere/guard does not exist'],
  ])('%o is refused by name', (props, message) => {
    expect(() => new Fillwatch(newStack(), 'Breaker', { sender: SENDER, bundles, ...props })).toThrow(message);
  });
});
