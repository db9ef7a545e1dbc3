import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Duration, RemovalPolicy, Validations } from 'aws-cdk-lib';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, Code, type FunctionOptions, Function as Lambda, Runtime } from 'aws-cdk-lib/aws-lambda';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import type { BundleName, FunctionName, Variables } from '../shared/deployment.ts';
import { Refusal } from '../shared/errors.ts';
import { LEAST_MEMORY_MB } from './settings.ts';
import { tableRights } from './table.ts';

export type Functions = Record<FunctionName, Lambda>;

interface Parts {
  bundles: string;
  memoryMb: number;
  table: ITable;
  deadLetters: IQueue;
  variables: Variables<'core'>;
}

export const defineLogGroup = (scope: Construct, id: string): LogGroup =>
  new LogGroup(scope, id, { retention: RetentionDays.THREE_MONTHS, removalPolicy: RemovalPolicy.DESTROY });

export function addVariables(lambda: Lambda, variables: Variables<'mail'> | Variables<'timers'>): void {
  for (const [name, value] of Object.entries(variables)) if (value !== undefined) lambda.addEnvironment(name, value);
}

/** A function with its own role and log group. */
export function defineFunction(parent: Construct, bundles: string, name: BundleName, options: FunctionOptions): Lambda {
  const bundle = join(bundles, name);
  if (!existsSync(bundle)) throw new Refusal(400, `bundles: ${bundle} does not exist. "npm run bundle" builds it.`);
  const scope = new Construct(parent, name);
  // The role that the CDK would make may write to every log group in the account.
  const role = new Role(scope, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
  const logGroup = defineLogGroup(scope, 'Logs');
  logGroup.grantWrite(role);
  Validations.of(scope).acknowledge({
    id: 'AwsSolutions-L1',
    reason: 'Node 24 is a supported runtime, and the one that the deploy rehearsal runs these bundles on.',
  });
  return new Lambda(scope, 'Function', {
    description: `Fillwatch ${name}`,
    runtime: Runtime.NODEJS_24_X,
    architecture: Architecture.ARM_64,
    code: Code.fromAsset(bundle),
    handler: 'index.handler',
    memorySize: LEAST_MEMORY_MB,
    role,
    logGroup,
    ...options,
  });
}

/** The service's functions, each with its own rights on the table. */
export function defineFunctions(parent: Construct, parts: Parts): Functions {
  const { bundles, memoryMb, table, deadLetters, variables } = parts;
  const define = (name: FunctionName, options: FunctionOptions) =>
    defineFunction(parent, bundles, name, {
      environment: variables,
      initialPolicy: tableRights(table, name),
      ...options,
    });

  // Memory buys processor time. The time-out is inside API Gateway's 30 s, so that the function's log shows it.
  const request = { memorySize: memoryMb, timeout: Duration.seconds(29) };
  // Scheduler and SNS invoke asynchronously, so their own dead-letter queues never see a handler's error.
  const background = { timeout: Duration.seconds(30), deadLetterQueue: deadLetters };
  // The next minute's run is the retry. The time-out leaves room for work begun at the end of a run's budget.
  const eachMinute = {
    memorySize: memoryMb,
    timeout: Duration.minutes(2),
    retryAttempts: 0,
    maxEventAge: Duration.minutes(1),
  };
  return {
    venue: define('venue', request),
    portal: define('portal', request),
    sweep: define('sweep', eachMinute),
    // Node looks up hosts on half of these threads. With its usual four, two endpoints whose DNS hangs stop every chain.
    reader: define('reader', { ...eachMinute, environment: { ...variables, UV_THREADPOOL_SIZE: '128' } }),
    timer: define('timer', background),
    feedback: define('feedback', background),
  };
}
