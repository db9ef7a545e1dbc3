import { randomUUID } from 'node:crypto';
import { REGION } from '../../shared/aws/stand-ins.ts';

export const ACCOUNT = '111122223333';

export const arnOf = (service, resource) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;

/** What `Ref` and `Fn::GetAtt` give, by type, for a resource that CloudFormation has named. */
const ATTRIBUTES = {
  'ApiGatewayV2::Api': (name) => ({ ApiEndpoint: `https://${name.toLowerCase()}.example.com` }),
  'CloudWatch::Alarm': (name) => ({ Arn: arnOf('cloudwatch', `alarm:${name}`) }),
  'DynamoDB::Table': (name) => ({ Arn: arnOf('dynamodb', `table/${name}`) }),
  'IAM::Role': (name) => ({ Arn: `arn:aws:iam::${ACCOUNT}:role/${name}` }),
  'Lambda::Function': (name) => ({ Arn: arnOf('lambda', `function:${name}`) }),
  'Logs::LogGroup': (name) => ({ Arn: arnOf('logs', `log-group:${name}:*`) }),
  'Scheduler::ScheduleGroup': (_, { Name }) => ({ Ref: Name, Arn: arnOf('scheduler', `schedule-group/${Name}`) }),
  'SNS::Topic': (name) => ({ Ref: arnOf('sns', name) }),
  'SQS::Queue': (name) => ({ Arn: arnOf('sqs', name), QueueName: name }),
};

/** A template's resources and outputs as CloudFormation would make them: named, with every reference resolved. */
export function createResources({ Resources, Outputs = {} }) {
  const suffix = randomUUID().slice(0, 8);
  const named = {
    'AWS::Partition': { Ref: 'aws' },
    'AWS::Region': { Ref: REGION },
    'AWS::AccountId': { Ref: ACCOUNT },
  };
  for (const [id, { Type, Properties }] of Object.entries(Resources)) {
    const name = `${id}-${suffix}`;
    named[id] = { Ref: name, ...ATTRIBUTES[Type.replace('AWS::', '')]?.(name, Properties) };
  }

  function attribute(id, name) {
    if (!named[id]?.[name]) throw new Error(`The template refers to ${id}.${name}, which does not exist`);
    return named[id][name];
  }

  function resolve(value) {
    if (Array.isArray(value)) return value.map(resolve);
    if (typeof value !== 'object' || value === null) return value;
    if (value.Ref) return attribute(value.Ref, 'Ref');
    if (value['Fn::GetAtt']) return attribute(...value['Fn::GetAtt']);
    if (value['Fn::Join']) return resolve(value['Fn::Join'][1]).join(value['Fn::Join'][0]);
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, resolve(field)]));
  }

  const all = Object.entries(Resources).map(([id, { Type, Properties }]) => ({
    id,
    type: Type.replace('AWS::', ''),
    ...named[id],
    ...resolve(Properties),
  }));
  return {
    ofType: (type) => all.filter((resource) => resource.type === type),
    /** By name or ARN. */
    find: (reference) => all.find(({ Ref, Arn }) => Ref === reference || Arn === reference),
    outputs: Object.fromEntries(Object.entries(Outputs).map(([name, { Value }]) => [name, resolve(Value)])),
  };
}

/** Which of Fillwatch's functions this is. */
export const nameOf = (lambda) => lambda.Description.replace('Fillwatch ', '');
