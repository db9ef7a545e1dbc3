import { type App, CfnOutput, Stack, Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import * as z from 'zod';
import { parse } from '../shared/contract/parse.ts';
import { deploymentPolicy } from '../shared/contract/policy.ts';
import { Refusal } from '../shared/errors.ts';
import { readPolicyFile } from '../shared/json-file.ts';
import { Fillwatch } from './fillwatch.ts';
import { deploymentName, textSettings } from './settings.ts';

const contextSettings = textSettings.extend({
  policy: z.string('must be the path of a JSON file').optional(),
  stackName: deploymentName.default('Fillwatch'),
});

/** The CDK's own context: its feature flags and lookups, and what its command line remembers. */
const CDK_CONTEXT = /[:@]|^(acknowledged-issue-numbers|cli-telemetry)$/;

function readContext(app: App): z.output<typeof contextSettings> {
  // An empty value is what `-c alarmEmail=$UNSET` gives.
  const given = Object.entries(app.node.getAllContext()).filter(
    ([key, value]) => !CDK_CONTEXT.test(key) && value !== '',
  );
  try {
    return parse(contextSettings, Object.fromEntries(given));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const names = Object.keys(contextSettings.shape).join(', ');
    throw new Refusal(400, [
      ...error.messages,
      `Give settings as in "-c sender=alerts@example.com". They are: ${names}.`,
    ]);
  }
}

/** The stack behind cdk.json, from the app's context and the CIRCUIT_BREAKER_* variables in `environment`. */
export function defineStack(app: App, environment: Record<string, string | undefined>, bundles?: string): Stack {
  const { stackName, policy: file, ...props } = readContext(app);
  const policy = deploymentPolicy(file && readPolicyFile(file), environment);
  const stack = new Stack(app, stackName, { description: 'Fillwatch: solver reputation and maker circuit breaker' });
  const fillwatch = new Fillwatch(stack, 'Fillwatch', { ...props, policy, bundles });
  const outputs = {
    Url: fillwatch.url,
    TableName: fillwatch.table.tableName,
    SweepFunctionName: fillwatch.functions.sweep.functionName,
    AlarmTopicArn: fillwatch.alarmTopic.topicArn,
    DeadLettersUrl: fillwatch.deadLetters.queueUrl,
    DashboardName: fillwatch.dashboard.dashboardName,
  };
  for (const [id, value] of Object.entries(outputs)) new CfnOutput(stack, id, { value });
  Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
  return stack;
}
