import { Logger } from '@aws-lambda-powertools/logger';
import type { Context as Invocation } from 'aws-lambda';
import { DynamoTable, dynamoClient } from '../../shared/aws/dynamo-table.ts';
import { EmfMetrics } from '../../shared/aws/emf-metrics.ts';
import { waitForDistantHosts } from '../../shared/connections.ts';
import { readVariables } from '../../shared/deployment.ts';
import { systemClock } from '../../shared/system-clock.ts';
import type { Context } from '../../shared/usecases/context.ts';
import { deployedPolicy } from './deployed-policy.ts';

function awsContext() {
  waitForDistantHosts();
  const variables = readVariables('core');
  const log = new Logger({ serviceName: variables.FILLWATCH_NAME });
  return {
    table: new DynamoTable(dynamoClient(), variables.FILLWATCH_TABLE),
    clock: systemClock,
    random: Math.random,
    metrics: new EmfMetrics(variables.FILLWATCH_NAME),
    policy: deployedPolicy(variables.FILLWATCH_POLICY, log),
    log,
    keyCache: new Map(),
  } satisfies Context;
}

/** A Lambda handler. `setUp` runs on the first call, so that importing a bundle needs no settings. */
export function lambdaHandler<Event, Result>(setUp: (context: Context) => (event: Event) => Promise<Result>) {
  let context: ReturnType<typeof awsContext> | undefined;
  let handle: ReturnType<typeof setUp> | undefined;
  return async (event: Event, invocation: Invocation): Promise<Result> => {
    context ??= awsContext();
    handle ??= setUp(context);
    context.log.addContext(invocation);
    try {
      return await handle(event);
    } finally {
      context.metrics.flush();
    }
  };
}
