import { CustomResource, Duration } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { defineFunction } from './functions.ts';

/** Only CloudFormation knows the last deployment's `table`, so a custom resource refuses one that leaves it out. */
export function defineTableGuard(scope: Construct, bundles: string, table: string | undefined): CustomResource {
  const guard = defineFunction(scope, bundles, 'guard', { timeout: Duration.seconds(30) });
  return new CustomResource(scope, 'TableGuard', {
    resourceType: 'Custom::FillwatchTableGuard',
    serviceToken: guard.functionArn,
    // Lambda tries a failed call twice more within this. CloudFormation's default is an hour.
    serviceTimeout: Duration.minutes(5),
    properties: { table },
  });
}
