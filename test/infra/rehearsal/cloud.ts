import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { CreateTableCommand } from '@aws-sdk/client-dynamodb';
import { expect } from 'vitest';
import { dynamoClient } from '../../../shared/aws/dynamo-table.ts';
import { jsonError, REGION, schedulerStandIn, serveAws, sesError, sesStandIn } from '../../shared/aws/stand-ins.ts';
import { START } from '../../support/fillwatch.ts';
import { dynamodb } from '../../support/tables.ts';
import { payloadOf, routeFor } from './gateway.ts';
import { iamOf, RIGHTS_NEEDED } from './iam.ts';
import { startInstance } from './instance.ts';
import { arnOf, createResources, nameOf } from './resources.ts';

const MAX_ENVIRONMENT_BYTES = 4096;

export const localAws = (endpoint, accessKeyId = 'test') => ({
  AWS_REGION: REGION,
  AWS_ENDPOINT_URL: endpoint,
  AWS_ACCESS_KEY_ID: accessKeyId,
  AWS_SECRET_ACCESS_KEY: 'test',
  AWS_EC2_METADATA_DISABLED: 'true',
});

/**
 * Deploys a synthesised stack on loopback, knowing nothing of it but its template and assets. Time stands still until
 * it is moved. Whatever IAM would deny throws, or with `isLenient` only fails as it would on AWS. With `verified`, SES is in its sandbox.
 */
export async function deploy({ template, directory }, { isLenient = false, verified } = {}) {
  const resources = createResources(template);
  const { ofType, find, outputs } = resources;
  const iam = iamOf(resources);
  /** An update changes the guard's rights before it calls the guard. */
  let guardsIam = iam;
  const lambdas = ofType('Lambda::Function');
  const [logs, deadLetters, denials] = [[], [], []];
  /** By service: a function that may answer a request in the service's place. */
  const faults = {};
  let now = START * 1000;

  const namesOf = (type) => ofType(type).map(({ Ref }) => Ref);
  const ses = sesStandIn({ configurationSets: namesOf('SES::ConfigurationSet'), verified });
  const scheduler = schedulerStandIn({ groups: namesOf('Scheduler::ScheduleGroup'), now: () => now });
  const services = { ses: ses.answer, scheduler: scheduler.answer, dynamodb: forwardToDynamoDb };

  // A function's access key is its logical id, and a request's signature names the key and the service.
  const aws = await serveAws((request) => {
    const [, id, service] = /Credential=(\w+)\/\d+\/[\w-]+\/(\w+)\//.exec(request.headers.authorization);
    const lambda = lambdas.find((one) => one.id === id);
    const { requireRight } = nameOf(lambda) === 'guard' ? guardsIam : iam;
    try {
      for (const needed of RIGHTS_NEEDED[service](request)) requireRight(find(lambda.Role), ...needed);
    } catch (denial) {
      if (!isLenient) denials.push(denial);
      if (service === 'ses') return sesError(403, 'AccessDenied', denial.message);
      return jsonError(403, 'AccessDeniedException', denial.message);
    }
    return faults[service]?.(request) ?? services[service](request);
  });

  const client = dynamoClient({ ...aws.config, endpoint: dynamodb });
  for (const { Ref, AttributeDefinitions, KeySchema, GlobalSecondaryIndexes, BillingMode } of ofType(
    'DynamoDB::Table',
  )) {
    const shape = { AttributeDefinitions, KeySchema, GlobalSecondaryIndexes, BillingMode };
    await client.send(new CreateTableCommand({ TableName: Ref, ...shape }));
  }

  const instances = new Map();
  function load(lambda) {
    const { Variables = {} } = lambda.Environment ?? {};
    if (Buffer.byteLength(JSON.stringify(Variables)) > MAX_ENVIRONMENT_BYTES) throw new Error('Too many variables');
    const role = find(lambda.Role);
    iam.requireTrust(role, 'lambda.amazonaws.com');
    const stream = arnOf('logs', `log-group:${lambda.LoggingConfig.LogGroup}:log-stream:first`);
    for (const action of ['logs:CreateLogStream', 'logs:PutLogEvents']) iam.requireRight(role, action, stream);
    if (lambda.DeadLetterConfig) iam.requireRight(role, 'sqs:SendMessage', lambda.DeadLetterConfig.TargetArn);
    return startInstance({
      directory: join(directory, `asset.${lambda.Code.S3Key.replace('.zip', '')}`),
      handler: lambda.Handler,
      arn: lambda.Arn,
      env: { ...Variables, ...localAws(aws.endpoint, lambda.id) },
      record: (entry) => logs.push({ ...entry, from: nameOf(lambda) }),
    });
  }

  async function invoke(lambda, event) {
    if (!instances.has(lambda)) instances.set(lambda, load(lambda));
    const { result, error } = await instances.get(lambda)(event, now);
    if (denials.length > 0) throw denials[0];
    if (error === undefined) return result;
    if (!lambda.DeadLetterConfig) throw new Error(`${nameOf(lambda)} failed: ${error}`);
    deadLetters.push({ from: nameOf(lambda), event, error });
  }

  function fire({ GroupName, Target }) {
    const role = find(Target.RoleArn);
    iam.requireTrust(role, 'scheduler.amazonaws.com', arnOf('scheduler', `schedule-group/${GroupName}`));
    iam.requireRight(role, 'lambda:InvokeFunction', Target.Arn);
    iam.requireRight(role, 'sqs:SendMessage', Target.DeadLetterConfig.Arn);
    return invoke(find(Target.Arn), JSON.parse(Target.Input));
  }

  /** Sends a custom resource's function one of CloudFormation's requests, and gives what it put at the response URL. */
  async function provide({ id, ServiceToken }, request) {
    const bucket = await serveAws(() => ({ status: 200 }));
    const ids = { StackId: 'stack', RequestId: randomUUID(), LogicalResourceId: id };
    await invoke(find(ServiceToken), { ...request, ...ids, ResponseURL: `${bucket.endpoint}/?signed` });
    const [{ headers, body }] = bucket.requests;
    expect([headers['content-type'], JSON.parse(body)]).toMatchObject([undefined, ids]);
    return JSON.parse(body);
  }

  const [guard] = ofType('Custom::FillwatchTableGuard');
  const created = await provide(guard, { RequestType: 'Create', ResourceProperties: guard });
  if (created.Status !== 'SUCCESS') throw new Error(created.Reason);
  let { PhysicalResourceId } = created;

  return {
    /** Puts another template's settings to the table's guard, as a deployment would. It throws if that is refused. */
    async update(next) {
      const updated = createResources(next.template);
      const [ResourceProperties] = updated.ofType(guard.type);
      guardsIam = iamOf(updated);
      const answer = await provide(guard, { RequestType: 'Update', PhysicalResourceId, ResourceProperties });
      if (answer.Status !== 'SUCCESS') throw new Error(answer.Reason);
      if (answer.PhysicalResourceId !== PhysicalResourceId) {
        const request = { RequestType: 'Delete', PhysicalResourceId, ResourceProperties: {} };
        expect(await provide(guard, request)).toMatchObject({ Status: 'SUCCESS', PhysicalResourceId });
      }
      ({ PhysicalResourceId } = answer);
    },

    resources,
    outputs,
    iam,
    client,
    logs,
    deadLetters,
    faults,
    mail: ses.sent,
    timers: scheduler.schedules,
    /** In Unix seconds. */
    now: () => now / 1000,

    /** Moves the clock, with Scheduler lagging behind. */
    skip(seconds) {
      now += seconds * 1000;
    },

    /** Moves the clock, fires the timers that are due, and then the schedules of each minute, once. */
    async wait(seconds) {
      now += seconds * 1000;
      const eachMinute = ofType('Scheduler::Schedule').filter((one) => one.ScheduleExpression === 'rate(1 minute)');
      for (const schedule of [...scheduler.takeDue(), ...eachMinute]) {
        try {
          await fire(schedule);
        } catch (error) {
          if (!isLenient) throw error;
        }
      }
    },

    async request(method, address, init = {}) {
      const url = new URL(address, outputs.Url);
      const route = routeFor(resources, method, decodeURIComponent(url.pathname));
      iam.requirePermission(route.lambda, 'apigateway.amazonaws.com', route.sourceArn);
      const answer = await invoke(route.lambda, payloadOf(route, method, url, init));
      const text = answer.isBase64Encoded ? Buffer.from(answer.body, 'base64').toString() : answer.body;
      return { ...answer, text, servedBy: nameOf(route.lambda) };
    },

    /** Publishes what SES says of a sent email, if its configuration set asks for that type of event. */
    async publish({ configurationSet }, type, Message) {
      for (const { ConfigurationSetName, EventDestination } of ofType('SES::ConfigurationSetEventDestination')) {
        const { Enabled, MatchingEventTypes, SnsDestination } = EventDestination;
        if (ConfigurationSetName !== configurationSet || !Enabled || !MatchingEventTypes.includes(type)) continue;
        const TopicArn = SnsDestination.TopicARN;
        iam.requireTrust(find(TopicArn), 'ses.amazonaws.com', arnOf('ses', `configuration-set/${configurationSet}`));
        for (const { Endpoint } of ofType('SNS::Subscription').filter((one) => one.TopicArn === TopicArn)) {
          iam.requirePermission(find(Endpoint), 'sns.amazonaws.com', TopicArn);
          await invoke(find(Endpoint), { Records: [{ EventSource: 'aws:sns', Sns: { TopicArn, Message } }] });
        }
      }
    },
  };
}

async function forwardToDynamoDb({ headers, body }) {
  const passed = ['authorization', 'content-type', 'x-amz-date', 'x-amz-target'].map((name) => [name, headers[name]]);
  const response = await fetch(dynamodb, { method: 'POST', headers: passed, body });
  return { status: response.status, body: await response.text() };
}
