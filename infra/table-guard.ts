import { CustomResource, Duration, Stack } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import { defineFunction } from './functions.ts';

/** Synthesis knows neither the account's tables nor the last deployment's `table`, so a custom resource checks both. */
export function defineTableGuard(scope: Construct, bundles: string, table: string | undefined): CustomResource {
  const guard = defineFunction(scope, bundles, 'guard', { timeout: Duration.seconds(30) });
  if (table) {
    const arn = Stack.of(scope).formatArn({ service: 'dynamodb', resource: 'table', resourceName: table });
    guard.addToRolePolicy(new PolicyStatement({ actions: ['dynamodb:DescribeTable'], resources: [arn] }));
  }
  return new CustomResource(scope, 'TableGuard', {
    resourceType: 'Custom::FillwatchTableGuard',
    serviceToken: guard.functionArn,
    // Lambda tries a failed call twice more within this. CloudFormation's default is an hour.
    serviceTimeout: Duration.minutes(5),
    properties: { table },
  });
}
